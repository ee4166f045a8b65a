<script lang="ts">
  import { defaultOuterFolds, type Selection, type TestKind } from '../../../src-shared/api/selection.ts'
  import { stabilityChart, stabilityChartHeight } from '../../../src-shared/charts/stability.ts'
  import { countOf, formatIndex, formatList, formatPercent } from '../../../src-shared/format.ts'
  import { activeBranch, isClosed } from '../../../src-shared/choice.ts'
  import { describeWeighing } from '../../../src-shared/present/final-test.ts'
  import { describeOwnSteps } from '../../../src-shared/present/selection-stop.ts'
  import Card from '../../lib/Card.svelte'
  import Chart from '../../lib/Chart.svelte'
  import Pager from '../../lib/Pager.svelte'
  import { act } from './act.ts'
  import ComparisonTable from './ComparisonTable.svelte'
  import FoldChoices from './FoldChoices.svelte'
  import RepeatControl from './RepeatControl.svelte'

  let { selection, test }: { selection: Selection; test: TestKind } = $props()

  const pageSize = 15
  let from = $state(0)
  const { stability, nested } = $derived(selection)
  const ownSteps = $derived(describeOwnSteps(activeBranch(selection)))
</script>

<Card
  title="Would other rows have chosen the same columns?"
  hint="Winnow repeats the whole selection on resamples of the rows, and counts how often each column is kept."
>
  {#snippet actions()}
    <RepeatControl
      route="selection.stability"
      label="Resamples"
      action="Check stability"
      initial={stability?.resamples ?? 10}
      max={200}
      disabled={isClosed(selection)}
      onrun={(resamples) => act('selection.stability', { resamples })}
    />
  {/snippet}
  {#if stability}
    {const everKept = $derived(stability.columns.filter(({ share }) => share > 0))}
    {const shown = $derived(everKept.slice(from, from + pageSize))}
    {const never = $derived(stability.columns.filter(({ share }) => share === 0).map(({ name }) => name))}
    <div class="row spread">
      <p>
        {#if stability.agreement !== null}
          The {countOf(stability.resamples, 'resample')} agree at
          <strong>{formatIndex(stability.agreement)}</strong>, where 1 is the same set every time and 0 is
          chance.
        {/if}
        {#if never.length > 0}Never kept: {formatList(never, 5)}.{/if}
        {ownSteps}
      </p>
      <Pager noun="columns" total={everKept.length} size={pageSize} bind:from />
    </div>
    <Chart
      title="How often each column is kept"
      description="Most often first: {formatList(
        shown.map(({ name }) => name),
        5,
      )}."
      option={(palette) => stabilityChart(palette, shown)}
      height={stabilityChartHeight(shown)}
      figures={() => ({
        headings: ['Column', 'Kept in'],
        rows: stability.columns.map(({ name, share }) => [name, formatPercent(share)]),
      })}
    />
  {/if}
</Card>

{#if test === 'sealed'}
  <Card
    title="Nested validation"
    hint="For a small table, whose sealed test is too small to say much: the selection is repeated in each fold and scored on the rows left out."
  >
    {#snippet actions()}
      <RepeatControl
        route="selection.nested"
        label="Folds"
        action="Validate"
        initial={nested?.folds.length ?? defaultOuterFolds}
        max={20}
        disabled={isClosed(selection)}
        onrun={(folds) => act('selection.nested', { folds })}
      />
    {/snippet}
    {#if nested}
      <ComparisonTable
        label="Nested validation"
        metrics={nested.metrics}
        task={selection.task}
        deciding={selection.metric}
      />
      <FoldChoices folds={nested.folds} />
      <p class="muted small">{ownSteps} {describeWeighing(selection)}</p>
    {/if}
  </Card>
{/if}
