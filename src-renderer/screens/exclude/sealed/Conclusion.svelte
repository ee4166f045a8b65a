<script lang="ts">
  import type { Holdout, Selection } from '../../../../src-shared/api/selection.ts'
  import { activeBranch, isClosed, sameColumns } from '../../../../src-shared/choice.ts'
  import {
    countOf,
    formatCount,
    formatInterval,
    formatList,
    formatTimes,
  } from '../../../../src-shared/format.ts'
  import { metricFormat, metricLabel } from '../../../../src-shared/catalog/metrics.ts'
  import { testWords } from '../../../../src-shared/present/final-test.ts'
  import { describeBlend } from '../../../../src-shared/present/learner-scores.ts'
  import Banner from '../../../lib/Banner.svelte'
  import Card from '../../../lib/Card.svelte'
  import ColumnBadges from '../../../lib/ColumnBadges.svelte'
  import { go } from '../../../lib/navigation.svelte.ts'
  import { withControls } from '../../../lib/remedy-controls.ts'
  import Stat from '../../../lib/Stat.svelte'

  let { selection, holdout, onfinish }: { selection: Selection; holdout: Holdout; onfinish: () => void } =
    $props()

  const { kept: onPath } = $derived(activeBranch(selection))
</script>

{#if !isClosed(selection) && !sameColumns(onPath, holdout.kept)}
  <Banner>
    The path now stands at another set, of {countOf(onPath.length, 'column')}. This test and the report are
    about the set below.
    {#snippet actions()}<button class="small" onclick={() => onfinish()}>
        Finish with that set…
      </button>{/snippet}
  </Banner>
{/if}

<Card
  title="{formatCount(holdout.kept.length)} of {countOf(
    holdout.kept.length + holdout.dropped.length,
    'column',
  )} kept"
  hint="Scored on {countOf(holdout.rows, testWords[holdout.test].row)}. The test has been opened {formatTimes(
    selection.timesOpened,
  )}."
>
  {#snippet actions()}<button onclick={() => go('report')}>Go to the report</button>{/snippet}
  <ColumnBadges label="Kept columns" columns={holdout.kept} />
  <p>{holdout.text}</p>
  {#if holdout.headline}
    {const deciding = $derived(holdout.headline)}
    {const format = $derived(metricFormat(deciding.metric))}
    {const label = $derived(metricLabel(deciding.metric, selection.task))}
    <div class="row">
      <Stat
        label="{label}, all columns"
        value={format(deciding.all.value)}
        note={formatInterval(deciding.all, format)}
      />
      <Stat
        label="{label}, kept columns"
        value={format(deciding.kept.value)}
        note={formatInterval(deciding.kept, format)}
      />
      <Stat label="Loss" value={format(deciding.loss.value)} note={formatInterval(deciding.loss, format)} />
      {#if holdout.pooled}
        {const { loss } = $derived(holdout.pooled)}
        <Stat
          label="Loss, pooled with nested validation"
          value={format(loss.value)}
          note={formatInterval(loss, format)}
        />
      {/if}
      <Stat label="Guessing" value={format(deciding.baseline)} note="With no column at all" />
    </div>
  {/if}
  {#if holdout.revised}<Banner tone="warn">{holdout.revised}</Banner>{/if}
  {#each holdout.warnings as warning, index (index)}<Banner tone="warn">
      {withControls(warning)}
    </Banner>{/each}
  {#if holdout.blend}<p class="muted small">{describeBlend(holdout.blend)}</p>{/if}
  {#if holdout.dropped.length > 0}<p class="muted small">Removed: {formatList(holdout.dropped, 20)}.</p>{/if}
</Card>
