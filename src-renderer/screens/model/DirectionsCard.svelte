<script lang="ts">
  import { untrack } from 'svelte'
  import type { StudySummary } from '../../../src-shared/api/project.ts'
  import {
    describeDirections,
    describeMonotoneCost,
    monotoneCostTable,
  } from '../../../src-shared/present/monotone.ts'
  import type { Setup } from '../../../src-shared/setup.ts'
  import Card from '../../lib/Card.svelte'
  import FigureTable from '../../lib/FigureTable.svelte'
  import { isBusy, runJob } from '../../lib/jobs.svelte.ts'
  import { query } from '../../lib/query.svelte.ts'

  let { setup, study }: { setup: Setup; study: StudySummary } = $props()

  const route = 'monotoneCost.compute'
  const saved = query('monotoneCost.get', () => ({}))
  const isQuick = query('learnerScores.isQuick', () => ({}))
  const cost = $derived(saved.value && !saved.value.stale && !saved.value.earlier ? saved.value : null)
  const measure = () => runJob(route, {})

  // Once for each learner, so that a job that was cancelled or failed does not start itself again.
  let startedFor: Setup['learner'] | undefined
  $effect(() => {
    if (saved.loading || cost || !isQuick.value || isBusy(route) || startedFor === setup.learner) return
    startedFor = setup.learner
    void untrack(measure)
  })
</script>

<Card title="What the directions cost" hint={describeDirections(setup.monotone, study)}>
  {#if cost}
    <p>{describeMonotoneCost(cost)}</p>
    <FigureTable label="What the directions cost" table={monotoneCostTable(cost)} />
  {:else}
    <div>
      <button disabled={isBusy(route)} onclick={measure}>
        {isBusy(route) ? 'Measuring…' : 'Measure the cost'}
      </button>
    </div>
  {/if}
</Card>
