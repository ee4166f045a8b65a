<script lang="ts">
  import type { Holdout } from '../../../../src-shared/api/selection.ts'
  import { sides } from '../../../../src-shared/charts/diagnostics.ts'
  import { kaplanMeierChart } from '../../../../src-shared/charts/kaplan-meier.ts'
  import { formatNumber, formatPercent } from '../../../../src-shared/format.ts'
  import { kaplanMeierHint } from '../../../../src-shared/present/survival.ts'
  import Card from '../../../lib/Card.svelte'
  import Chart from '../../../lib/Chart.svelte'

  let { diagnostics }: Pick<Holdout, 'diagnostics'> = $props()

  const figures = () => ({
    headings: ['Model', 'Group', 'Time', 'Without the event'],
    rows: sides.flatMap(({ key, name }) =>
      (diagnostics[key].kaplanMeier?.groups ?? []).flatMap((group) =>
        group.points.map(({ time, surviving }) => [
          name,
          group.name,
          formatNumber(time),
          formatPercent(surviving),
        ]),
      ),
    ),
  })
</script>

<Card title="Kaplan–Meier curves" hint={kaplanMeierHint}>
  <Chart
    title="Kaplan–Meier curves"
    description="The share of each risk group that is still without the event, over time."
    option={(palette) => kaplanMeierChart(palette, diagnostics)}
    {figures}
  />
</Card>
