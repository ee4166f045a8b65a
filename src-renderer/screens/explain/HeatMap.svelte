<script lang="ts">
  import type { Layout } from '../../../src-shared/api/cxplain.ts'
  import { formatNumber } from '../../../src-shared/format.ts'

  interface Props {
    title: string
    layout: Extract<Layout, { kind: 'image' }>
    /** One for each block. Left out to show the picture alone. */
    values?: number[]
    /** A PNG in base64. */
    picture?: string | null
    hue?: 'warm' | 'cool'
  }
  let { title, layout, values = [], picture = null, hue = 'warm' }: Props = $props()
  const { shape, block } = $derived(layout)
  const across = $derived(Math.ceil(shape.width / block))
  const most = $derived(Math.max(0, ...values))
  const corner = (place: number) => ({ x: (place % across) * block, y: Math.floor(place / across) * block })
  const peak = $derived(corner(values.indexOf(most)))
</script>

<figure class={hue}>
  <figcaption class="small">{title}</figcaption>
  <svg
    viewBox="0 0 {shape.width} {shape.height}"
    role="img"
    aria-label={most > 0 ? `${title}: highest at y ${peak.y}, x ${peak.x}` : title}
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
    {#each values as value, place (place)}
      {#if value > 0}
        {const { x, y } = $derived(corner(place))}
        <rect {x} {y} width={block} height={block} fill-opacity={(0.95 * value) / most}>
          <title>y{y} x{x}: {formatNumber(value)}</title>
        </rect>
      {/if}
    {/each}
  </svg>
  {#if most > 0}
    <div class="scale muted small">0 <span></span> {formatNumber(most)}</div>
  {/if}
</figure>

<style>
  figure {
    --heat: #ffb000;
    display: grid;
    gap: 4px;
    align-content: start;
    max-width: 280px;
    margin: 0;
  }

  .cool {
    --heat: #56c8ff;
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
