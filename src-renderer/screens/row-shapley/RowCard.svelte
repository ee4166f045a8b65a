<script lang="ts">
  import type { RowShapley } from '../../../src-shared/api/model.ts'
  import {
    describeCell,
    describeValue,
    waterfallChart,
    waterfallHeight,
  } from '../../../src-shared/charts/waterfall.ts'
  import { shapleyMap, shapleyMapHeight } from '../../../src-shared/charts/shapley-map.ts'
  import { formatNumber } from '../../../src-shared/format.ts'
  import Card from '../../lib/Card.svelte'
  import Chart from '../../lib/Chart.svelte'
  import Choice from '../../lib/Choice.svelte'
  import NumberInput from '../../lib/NumberInput.svelte'

  interface Props {
    result: RowShapley
    shown: RowShapley['rows'][number]
    lastRow: number
    onpick: (row: number) => unknown
  }
  let { result, shown, lastRow, onpick }: Props = $props()
  const journey = $derived(
    `From the background’s average, ${formatNumber(result.base)}, to this row’s ${formatNumber(shown.prediction)}.`,
  )
</script>

<Card title="Row {shown.row}" hint={journey}>
  {#snippet actions()}
    {#if result.image || result.file}
      <label class="check small">
        Explained
        <Choice
          value={String(shown.row)}
          options={result.rows.map(({ row }) => String(row))}
          onchange={(row) => onpick(Number(row))}
        />
      </label>
    {/if}
    {#if !result.file}
      <label class="check small">
        Row <NumberInput class="small" value={shown.row} min={0} max={lastRow} step={1} onchange={onpick} />
      </label>
    {/if}
  {/snippet}
  <Chart
    title="{result.image ? 'Heat map' : 'Waterfall'} of row {shown.row}"
    description={journey}
    height={result.image ? shapleyMapHeight : waterfallHeight(result)}
    option={(palette) =>
      result.image
        ? shapleyMap(palette, result, result.image, shown)
        : waterfallChart(palette, result, shown)}
    figures={() => ({
      headings: ['Column', 'Shapley value'],
      rows: result.features.map((name, place) => [
        describeCell(name, shown.cells[place]),
        describeValue(shown, place),
      ]),
    })}
  />
</Card>
