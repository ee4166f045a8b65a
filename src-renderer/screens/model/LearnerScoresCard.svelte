<script lang="ts">
  import { untrack } from 'svelte'
  import { describeLearnerScores, learnerScoresTable } from '../../../src-shared/present/learner-scores.ts'
  import type { LearnerName } from '../../../src-shared/setup.ts'
  import Card from '../../lib/Card.svelte'
  import FigureTable from '../../lib/FigureTable.svelte'
  import JobPrompt from '../../lib/JobPrompt.svelte'
  import { isBusy, runJob } from '../../lib/jobs.svelte.ts'
  import Loaded from '../../lib/Loaded.svelte'
  import { query } from '../../lib/query.svelte.ts'
  import StaleBanner from '../../lib/StaleBanner.svelte'

  let { learner }: { learner: LearnerName } = $props()

  const route = 'learnerScores.compute'
  const saved = query('learnerScores.get', () => ({}))
  const isQuick = query('learnerScores.isQuick', () => ({}))
  const compare = () => runJob(route, {})

  // Once for each learner, so that a job that was cancelled or failed does not start itself again.
  let startedFor: LearnerName | undefined
  $effect(() => {
    if (saved.loading || isQuick.loading || isBusy(route) || startedFor === learner) return
    if (!isQuick.value || !(saved.value === null || saved.value?.stale)) return
    startedFor = learner
    void untrack(compare)
  })
</script>

<Loaded query={saved}>
  {#snippet children(scores)}
    {#if !scores || ((scores.stale || scores.earlier) && isBusy(route))}
      <JobPrompt
        {route}
        title="Which learner suits this table?"
        text="Winnow scores each learner on working rows that it was not fitted to."
      >
        <button onclick={compare}>Compare the learners</button>
      </JobPrompt>
    {:else}
      <Card title="The learners side by side" hint={describeLearnerScores(scores)}>
        <StaleBanner status={scores} action="Compare again" onrefresh={compare} />
        <FigureTable label="The learners side by side" table={learnerScoresTable(scores)}>
          {#snippet badge(row)}
            {#if scores.learners[row].learner === learner}<span class="badge accent">Chosen</span>{/if}
          {/snippet}
        </FigureTable>
      </Card>
    {/if}
  {/snippet}
</Loaded>
