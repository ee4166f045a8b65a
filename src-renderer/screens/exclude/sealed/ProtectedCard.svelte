<script lang="ts">
  import type { Holdout } from '../../../../src-shared/api/selection.ts'
  import { metricFormat, metricLabel } from '../../../../src-shared/catalog/metrics.ts'
  import { describeProtection } from '../../../../src-shared/present/protection.ts'
  import type { Task } from '../../../../src-shared/setup.ts'
  import Banner from '../../../lib/Banner.svelte'
  import Card from '../../../lib/Card.svelte'
  import SliceTable from './SliceTable.svelte'

  let { holdout, task }: { holdout: Holdout; task: Task } = $props()
</script>

<Card
  title="Protected columns"
  hint="The models that Winnow fits never read them, but the kept columns may still give them away."
>
  {#each describeProtection(holdout) as { text, isWarning } (text)}
    <Banner tone={isWarning ? 'warn' : 'info'}>{text}</Banner>
  {/each}
  {#each holdout.subgroups as { column, metric, groups } (column)}
    {const title = $derived(`${metricLabel(metric, task)} by ${column}`)}
    <SliceTable label={title} heading={title} slices={groups} format={metricFormat(metric)} />
  {/each}
</Card>
