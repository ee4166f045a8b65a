<script lang="ts">
  import type { Selection } from '../../../../src-shared/api/selection.ts'
  import { countOf } from '../../../../src-shared/format.ts'
  import { describeFolds, describeOpenings, testWords } from '../../../../src-shared/present/final-test.ts'
  import { modelsTable } from '../../../../src-shared/present/tables.ts'
  import { activeBranch, isClosed } from '../../../../src-shared/choice.ts'
  import Card from '../../../lib/Card.svelte'
  import FigureTable from '../../../lib/FigureTable.svelte'
  import JobPrompt from '../../../lib/JobPrompt.svelte'
  import { isBusy } from '../../../lib/jobs.svelte.ts'
  import { isWorking } from '../act.ts'
  import ComparisonTable from '../ComparisonTable.svelte'
  import ReasonsCard from '../ReasonsCard.svelte'
  import FoldChoices from '../FoldChoices.svelte'
  import Conclusion from './Conclusion.svelte'
  import DiagnosticCharts from './DiagnosticCharts.svelte'
  import EachTarget from './EachTarget.svelte'
  import PerClassCard from './PerClassCard.svelte'
  import ProtectedCard from './ProtectedCard.svelte'

  interface Props {
    selection: Selection
    sealedRows: number
    onfinish: () => void
  }
  let { selection, sealedRows, onfinish }: Props = $props()
  const { holdout, task, timesOpened } = $derived(selection)
  const prompt = $derived.by(() => {
    const untested = 'This choice is not tested yet'
    if (timesOpened > 0) return { title: untested, text: describeOpenings(timesOpened) }
    return sealedRows > 0
      ? {
          title: 'The test is still sealed',
          text: `${countOf(sealedRows, 'row')} were set aside before anything was looked at. Open them once, when you have made your choice: they give the one score that the choosing has not flattered.`,
        }
      : {
          title: untested,
          text: 'Finishing repeats the whole selection without each fold of the rows in turn, and scores it on that fold. That gives a score which the choosing has not flattered.',
        }
  })
</script>

{#if holdout && !isBusy('selection.finish')}
  <Conclusion {selection} {holdout} {onfinish} />
  <Card
    title="Every metric"
    hint="The loss is paired: both models are scored on the same rows. Below 0 it is a gain."
  >
    <ComparisonTable
      label={testWords[holdout.test].title}
      metrics={holdout.metrics}
      {task}
      deciding={holdout.rule.metric}
    />
  </Card>
  {#if holdout.folds}
    <Card title="What each fold kept" hint={describeFolds(holdout.folds)}>
      <FoldChoices folds={holdout.folds} />
    </Card>
  {/if}
  {#if holdout.subgroups.length > 0}<ProtectedCard {holdout} {task} />{/if}
  <ReasonsCard of="choice" />
  {#if holdout.targets.length > 0}<EachTarget {holdout} />{:else}<DiagnosticCharts {holdout} />{/if}
  {#if holdout.classes}<PerClassCard {holdout} classes={holdout.classes} />{/if}
  {#if holdout.models.some(({ role }) => role === 'wrapped')}
    <Card
      title="Your model beside the refits"
      hint={holdout.models.some(({ inSample }) => inSample)
        ? `Your model may have been trained on the ${testWords[holdout.test].row}s, which would flatter its scores.`
        : undefined}
    >
      <FigureTable label="Models side by side" table={modelsTable(holdout, task)} />
    </Card>
  {/if}
{:else}
  <JobPrompt route="selection.finish" {...prompt}>
    <button class="primary" disabled={isClosed(selection) || isWorking()} onclick={() => onfinish()}>
      Finish with {countOf(activeBranch(selection).kept.length, 'column')}…
    </button>
  </JobPrompt>
{/if}
