<script lang="ts">
  import { untrack } from 'svelte'
  import { learnerCatalog } from '../../../src-shared/catalog/learners.ts'
  import { coefficientNotes, coefficientsTable } from '../../../src-shared/present/coefficients.ts'
  import {
    calibrationTable,
    describeCalibration,
    describeGaps,
    gapsTable,
    rowsHint,
    rowsTable,
  } from '../../../src-shared/present/review.ts'
  import type { LearnerName } from '../../../src-shared/setup.ts'
  import Card from '../../lib/Card.svelte'
  import FigureTable from '../../lib/FigureTable.svelte'
  import JobPrompt from '../../lib/JobPrompt.svelte'
  import { runJob } from '../../lib/jobs.svelte.ts'
  import Loaded from '../../lib/Loaded.svelte'
  import { query } from '../../lib/query.svelte.ts'
  import EffectsCard from './EffectsCard.svelte'

  let { learner }: { learner: LearnerName } = $props()

  const route = 'description.compute'
  const saved = query('description.get', () => ({}))
  const describe = () => runJob(route, {})

  // Once, so that a job that was cancelled or failed does not start itself again.
  let hasStarted = false
  $effect(() => {
    if (saved.loading || hasStarted || learnerCatalog[learner].isExternal) return
    if (saved.value && !saved.value.stale && !saved.value.earlier) return
    hasStarted = true
    void untrack(describe)
  })
</script>

<Loaded query={saved}>
  {#snippet children(description)}
    {#if !description || description.stale}
      <JobPrompt
        {route}
        title="Which way does each column act?"
        text="Winnow traces each column’s effect, and fits the model again on parts of the rows for its band."
      >
        <button onclick={describe}>Describe the model</button>
      </JobPrompt>
    {:else}
      {#each description.targets as target (target.name)}
        {const on = $derived(description.targets.length > 1 ? `: ${target.name}` : '')}
        <EffectsCard title="Which way each column acts{on}" {target} {description} />
        {#if target.terms.length > 0}
          <Card title="Coefficients{on}">
            <FigureTable label="Coefficients{on}" table={coefficientsTable(target)} />
            {#each coefficientNotes(target, description) as note (note)}<p class="muted small">
                {note}
              </p>{/each}
          </Card>
        {/if}
      {/each}
      <Card title="Calibration slope and intercept" hint={describeCalibration(description)}>
        <FigureTable label="Calibration slope and intercept" table={calibrationTable(description)} />
      </Card>
      {const gaps = $derived(gapsTable(description))}
      <Card title="Gaps in the kept columns" hint={describeGaps(description)}>
        {#if gaps.rows.length > 0}<FigureTable label="Gaps in the kept columns" table={gaps} />{/if}
      </Card>
      <Card title="The rows" hint={rowsHint}>
        <FigureTable label="The rows" table={rowsTable(description)} />
      </Card>
    {/if}
  {/snippet}
</Loaded>
