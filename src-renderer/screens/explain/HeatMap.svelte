<script lang="ts">
  import {
    heatColors,
    litBlocks,
    type BlockMap,
    type ImageLayout,
  } from '../../../src-shared/charts/row-explanation.ts'
  import { formatNumber } from '../../../src-shared/format.ts'

  let { map, layout, picture }: { map: BlockMap; layout: ImageLayout; picture: string | null } = $props()
  const { title, values, hue } = $derived(map)
  const { shape } = $derived(layout)
  const lit = $derived(litBlocks(layout, values))
  const most = $derived(Math.max(0, ...values))
  const peak = $derived(lit.find(({ value }) => value === most))
</script>

<figure style:--heat={heatColors[hue]}>
  <figcaption class="small">{title}</figcaption>
  <svg
    viewBox="0 0 {shape.width} {shape.height}"
    role="img"
    aria-label={peak ? `${title}: highest at y ${peak.y}, x ${peak.x}` : title}
    shape-rendering="crispEdges"
  >
    {#if picture}
      <image
        class={{ dimmed: values.length > 0 }}
        href="data:image/png;base64,{picture}"
        width={shape.width}
        height={shape.height}
      />
    {/if}
    {#each lit as { x, y, width, height, value, opacity }, place (place)}
      <rect {x} {y} {width} {height} fill-opacity={opacity}>
        <title>y{y} x{x}: {formatNumber(value)}</title>
      </rect>
    {/each}
  </svg>
  {#if most > 0}
    <div class="scale muted small">0 <span></span> {formatNumber(most)}</div>
  {/if}
</figure>

<style>
  figure {
    display: grid;
    gap: 4px;
    align-content: start;
    max-width: 280px;
    margin: 0;
  }

  svg {
    width: 100%;
    border-radius: var(--radius-small);
    background: black;
    fill: var(--heat);
  }

  image {
    image-rendering: pixelated;
  }

  .dimmed {
    opacity: 0.35;
    filter: grayscale(1);
  }

  .scale {
    display: flex;
    align-items: center;
    gap: 6px;
  }

  .scale span {
    flex: 1;
    height: 8px;
    border-radius: 4px;
    background: linear-gradient(to right, black, var(--heat));
  }
</style>
