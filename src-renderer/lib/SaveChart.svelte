<script lang="ts">
  import Download from '@lucide/svelte/icons/download'
  import type { Snippet } from 'svelte'
  import { lightPalette, type Palette } from '../../src-shared/charts/palette.ts'
  import type { SizedChart } from '../../src-shared/charts/parts.ts'
  import { encodeImage, type ImageFormat } from './chart-canvas.ts'
  import { call } from './host/index.ts'
  import { saveAs } from './save.ts'

  interface Props {
    /** Names the file. */
    title: string
    chart: (palette: Palette) => SizedChart | Promise<SizedChart>
    /** More buttons, before these. */
    children?: Snippet
  }
  let { title, chart, children }: Props = $props()

  // Always on white, since an exported chart goes into a document.
  const save = (format: ImageFormat) =>
    saveAs(`${title}.${format}`, async (path) => {
      const { option, width, height } = await chart(lightPalette)
      return call('report.saveChart', { path, base64: encodeImage(option, format, width, height) })
    })
</script>

<div class="tools">
  {@render children?.()}
  {#each ['png', 'svg'] as const as format (format)}
    <button
      class="quiet small"
      aria-label="Save {title} as {format.toUpperCase()}"
      onclick={() => save(format)}
    >
      <Download size={13} />
      {format.toUpperCase()}
    </button>
  {/each}
</div>

<style>
  .tools {
    display: flex;
    justify-content: end;
    margin: 0 -8px -8px 0;
  }

  .tools :global(button.small) {
    gap: 4px;
    font-size: 11.5px;
  }
</style>
