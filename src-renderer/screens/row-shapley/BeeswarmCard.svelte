<script lang="ts">
  import type { RowShapley } from '../../../src-shared/api/model.ts'
  import { beeswarmChart, beeswarmHeight, strongestFirst } from '../../../src-shared/charts/beeswarm.ts'
  import { formatNumber } from '../../../src-shared/format.ts'
  import { describeRowShapley } from '../../../src-shared/present/model.ts'
  import Card from '../../lib/Card.svelte'
  import Chart from '../../lib/Chart.svelte'

  let { result, picked, onpick }: { result: RowShapley; picked: number; onpick: (row: number) => void } =
    $props()
</script>

<Card
  title="All explained rows"
  hint="One dot for each row, the strongest columns first. Click a dot to see its row."
>
  <Chart
    title="Beeswarm of Shapley values"
    description="Each row’s Shapley value for each of the strongest columns, coloured by the row’s own value."
    height={beeswarmHeight(result)}
    option={(palette) => beeswarmChart(palette, result, picked)}
    onpick={({ dataIndex }) => onpick(result.rows[dataIndex % result.rows.length].row)}
    figures={() => ({
      headings: ['Column', 'Mean size of its values'],
      rows: strongestFirst(result).map((place) => [
        result.features[place],
        formatNumber(result.meanAbsolute[place]),
      ]),
    })}
  />
  {#each [describeRowShapley(result), ...result.notes] as note (note)}<p class="muted small">{note}</p>{/each}
</Card>
