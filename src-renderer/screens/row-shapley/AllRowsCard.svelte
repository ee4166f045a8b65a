<script lang="ts">
  import type { RowShapley } from '../../../src-shared/api/model.ts'
  import { beeswarmChart, beeswarmHeight, strongestFirst } from '../../../src-shared/charts/beeswarm.ts'
  import { shapleyMap, shapleyMapHeight } from '../../../src-shared/charts/shapley-map.ts'
  import { formatNumber } from '../../../src-shared/format.ts'
  import { describeRowShapley } from '../../../src-shared/present/model.ts'
  import Card from '../../lib/Card.svelte'
  import Chart from '../../lib/Chart.svelte'

  let { result, picked, onpick }: { result: RowShapley; picked: number; onpick: (row: number) => void } =
    $props()
  const figures = () => ({
    headings: ['Column', 'Mean size of its values'],
    rows: strongestFirst(result).map((place) => [
      result.features[place],
      formatNumber(result.meanAbsolute[place]),
    ]),
  })
</script>

<Card
  title="All explained rows"
  hint={result.image
    ? 'Their mean image, and how far each pixel moves a prediction.'
    : 'One dot for each row, the strongest columns first. Click a dot to see its row.'}
>
  {#if result.image}
    {const image = $derived(result.image)}
    <Chart
      title="Heat map of Shapley values"
      description="The mean size of each pixel’s Shapley value."
      height={shapleyMapHeight}
      option={(palette) => shapleyMap(palette, result, image)}
      {figures}
    />
  {:else}
    <Chart
      title="Beeswarm of Shapley values"
      description="Each row’s Shapley value for each of the strongest columns, coloured by the row’s own value."
      height={beeswarmHeight(result)}
      option={(palette) => beeswarmChart(palette, result, picked)}
      onpick={({ dataIndex }) => onpick(result.rows[dataIndex % result.rows.length].row)}
      {figures}
    />
  {/if}
  {#each [describeRowShapley(result), ...result.notes] as note (note)}<p class="muted small">{note}</p>{/each}
</Card>
