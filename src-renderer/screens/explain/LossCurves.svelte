<script lang="ts">
  import { lossCurves, type Curve } from '../../../src-shared/charts/loss-curves.ts'
  import { formatIndex } from '../../../src-shared/format.ts'
  import Chart from '../../lib/Chart.svelte'

  let { curves }: { curves: Curve[] } = $props()

  const figures = () => ({
    headings: ['Epoch', ...curves.map(({ name }) => name)],
    rows: curves[0].values.map((_, epoch) => [
      String(epoch + 1),
      ...curves.map(({ values }) => (epoch < values.length ? formatIndex(values[epoch]) : '–')),
    ]),
  })
</script>

<Chart
  title="Loss by epoch"
  description="The explainers' mean training and validation loss after each pass over the rows."
  option={(palette) => lossCurves(palette, curves)}
  {figures}
/>
