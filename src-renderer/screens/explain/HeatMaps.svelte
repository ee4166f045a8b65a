<script lang="ts">
  import type { Palette } from '../../../src-shared/charts/palette.ts'
  import {
    heatMapsChart,
    mapSide,
    type BlockMap,
    type Caption,
    type ImageLayout,
  } from '../../../src-shared/charts/row-explanation.ts'
  import SaveChart from '../../lib/SaveChart.svelte'
  import HeatMap from './HeatMap.svelte'

  interface Props {
    title: string
    caption: Caption
    layout: ImageLayout
    maps: BlockMap[]
    /** A PNG in base64. */
    picture?: string | null
  }
  let { title, caption, layout, maps, picture = null }: Props = $props()

  async function chart(palette: Palette) {
    const image = picture && (await createImageBitmap(new Blob([Uint8Array.fromBase64(picture)])))
    return heatMapsChart(
      palette,
      caption,
      layout,
      maps,
      image ? { plain: enlarged(image, 'none'), grey: enlarged(image, 'grayscale(1)') } : null,
    )
  }

  /** A chart would blur the pixels as it scaled them up. */
  function enlarged(image: ImageBitmap, filter: string): HTMLCanvasElement {
    const canvas = document.createElement('canvas')
    const zoom = Math.ceil((2 * mapSide) / Math.max(image.width, image.height))
    Object.assign(canvas, { width: zoom * image.width, height: zoom * image.height })
    const context = canvas.getContext('2d') as CanvasRenderingContext2D
    Object.assign(context, { filter, imageSmoothingEnabled: false })
    context.drawImage(image, 0, 0, canvas.width, canvas.height)
    return canvas
  }
</script>

<div>
  <div class="maps">
    {#each maps as map (map.title)}<HeatMap {map} {layout} {picture} />{/each}
  </div>
  <SaveChart {title} {chart} />
</div>

<style>
  .maps {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(130px, 1fr));
    gap: 12px;
  }
</style>
