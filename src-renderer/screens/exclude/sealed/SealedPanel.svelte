<script lang="ts">
  import type { Selection } from '../../../../src-shared/api/selection.ts'
  import { countOf } from '../../../../src-shared/format.ts'
  import type { Task } from '../../../../src-shared/setup.ts'
  import Card from '../../../lib/Card.svelte'
  import JobPrompt from '../../../lib/JobPrompt.svelte'
  import { isBusy } from '../../../lib/jobs.svelte.ts'
  import { isWorking } from '../act.ts'
  import { activeBranch } from '../branch.ts'
  import ComparisonTable from '../ComparisonTable.svelte'
  import Conclusion from './Conclusion.svelte'
  import DiagnosticCharts from './DiagnosticCharts.svelte'
  import ModelsCard from './ModelsCard.svelte'
  import PerClassCard from './PerClassCard.svelte'
  import ProtectedCard from './ProtectedCard.svelte'

  interface Props {
    selection: Selection
    task: Task
    sealedRows: number
    onfinish: () => void
  }
  let { selection, task, sealedRows, onfinish }: Props = $props()
  const { holdout } = $derived(selection)
</script>

{#if holdout && !isBusy('selection.finish')}
  <Conclusion {selection} {holdout} {task} {onfinish} />
  <Card title="Every metric" hint="The loss is paired: both models are scored on the same rows.">
    <ComparisonTable label="Sealed test" metrics={holdout.metrics} decidedOn={selection.metric} {task} />
  </Card>
  {#if holdout.proxies.length + holdout.subgroups.length > 0}<ProtectedCard {holdout} {task} />{/if}
  <DiagnosticCharts {holdout} />
  {#if holdout.classes}<PerClassCard {holdout} classes={holdout.classes} />{/if}
  {#if holdout.models.some(({ role }) => role === 'wrapped')}<ModelsCard
      models={holdout.models}
      {task}
    />{/if}
{:else}
  <JobPrompt
    route="selection.finish"
    title="The test is still sealed"
    text="{countOf(
      sealedRows,
      'row',
    )} were set aside before anything was looked at. Open them once, when you have made your choice: they give the one score that the choosing has not flattered."
  >
    <button class="primary" disabled={selection.stale || isWorking()} onclick={() => onfinish()}>
      Finish with {countOf(activeBranch(selection).kept.length, 'column')}…
    </button>
  </JobPrompt>
{/if}
