<script lang="ts">
  import type { Explanation } from '../../../src-shared/api/cxplain.ts'
  import { describeBar, intervalBars, intervalBarsHeight } from '../../../src-shared/charts/interval-bars.ts'
  import { featureNoun, globalRanking } from '../../../src-shared/explained-rows.ts'
  import { countOf } from '../../../src-shared/format.ts'
  import Card from '../../lib/Card.svelte'
  import Chart from '../../lib/Chart.svelte'
  import HeatMaps from './HeatMaps.svelte'

  const mostBars = 15

  let { explanation }: { explanation: Explanation } = $props()
  const { layout, global, targetRows } = $derived(explanation)
  const ranking = $derived(globalRanking(explanation))
  const shown = $derived(ranking.slice(0, mostBars))
  const cut = $derived(
    layout.kind !== 'image' && ranking.length > mostBars ? ` The leading ${mostBars} are drawn.` : '',
  )
</script>

<Card title="Over all rows" hint="The mean share of importance in {countOf(targetRows, 'row')}.{cut}">
  {#if layout.kind === 'image'}
    <HeatMaps
      title="Mean importance"
      caption={[explanation.model, `The mean of ${countOf(targetRows, 'row')}`]}
      {layout}
      maps={[
        { title: 'Mean importance', values: global.map(({ importance }) => importance.value), hue: 'warm' },
      ]}
    />
  {:else}
    <Chart
      title="Global importance"
      description="Each feature's mean share of importance with its interval. {shown[0].name} leads."
      height={intervalBarsHeight(shown.length, 1)}
      option={(palette) =>
        intervalBars(
          palette,
          shown.map(({ name }) => name),
          [{ name: 'Mean share', color: palette.series[0], values: shown.map(({ share }) => share) }],
          'Share of importance',
        )}
      figures={() => ({
        headings: [featureNoun(layout), 'Mean share'],
        rows: ranking.map(({ name, share }) => [name, describeBar(share)]),
      })}
    />
  {/if}
</Card>
