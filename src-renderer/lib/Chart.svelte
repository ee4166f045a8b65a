<script lang="ts">
  import Table from '@lucide/svelte/icons/table-2'
  import { init, type EChartsType } from 'echarts'
  import type { Snippet } from 'svelte'
  import type { Palette } from '../../src-shared/charts/palette.ts'
  import type { ChartOption, Hovered } from '../../src-shared/charts/parts.ts'
  import type { TextTable } from '../../src-shared/present/tables.ts'
  import { draw } from './chart-canvas.ts'
  import SaveChart from './SaveChart.svelte'
  import { theme } from './theme.svelte.ts'
  import VirtualTable from './VirtualTable.svelte'

  interface Props {
    /** Names the chart for screen readers, and its exported file. */
    title: string
    /** What the chart shows, in a sentence, for those who cannot see it. */
    description: string
    option: (palette: Palette) => ChartOption
    /** The same figures as text, which the analyst can switch to. */
    figures?: () => TextTable
    height?: number
    onpick?: (picked: Hovered) => void
    /** More buttons, before the usual ones. */
    tools?: Snippet
  }
  let { title, description, option, figures, height = 280, onpick, tools }: Props = $props()

  let chart = $state.raw<EChartsType>()
  let width = $state(0)
  let asTable = $state(false)

  function start(element: HTMLElement) {
    const started = init(element)
    started.on('click', ({ seriesIndex = 0, dataIndex }) => onpick?.({ seriesIndex, dataIndex }))
    chart = started
    return () => {
      chart = undefined
      started.dispose()
    }
  }

  $effect(() => {
    if (width > 0) chart?.resize({ width, height })
  })

  $effect(() => {
    if (chart) draw(chart, option(theme.palette))
  })
</script>

<figure aria-label={title} bind:clientWidth={width}>
  {#if asTable && figures}
    {const { headings, rows } = $derived(figures())}
    <div style:height="{height}px">
      <VirtualTable
        label={title}
        headings={headings.map((heading, index) => ({ title: heading, number: index > 0 }))}
        items={rows}
        rowHeight={30}
        maxHeight={height}
      >
        {#snippet row(cells)}
          {#each cells as cell, index (index)}
            <td class={{ number: index > 0 }} title={cell}>{cell}</td>
          {/each}
        {/snippet}
      </VirtualTable>
    </div>
  {:else}
    <div
      class="canvas"
      role="img"
      aria-label="{title}. {description}"
      style:height="{height}px"
      {@attach start}
    ></div>
  {/if}
  <SaveChart {title} chart={(palette) => ({ option: option(palette), width, height })}>
    {@render tools?.()}
    {#if figures}
      <button
        class="quiet small"
        aria-pressed={asTable}
        aria-label="Figures of {title}"
        onclick={() => (asTable = !asTable)}
      >
        <Table size={13} /> Figures
      </button>
    {/if}
  </SaveChart>
</figure>

<style>
  figure {
    min-width: 0;
  }

  .canvas {
    contain: size;
  }

  .canvas :global(.chart-tooltip) {
    max-width: 320px;
    white-space: normal;
  }

  .canvas :global(.chart-tooltip :first-child) {
    font-weight: 620;
  }
</style>
