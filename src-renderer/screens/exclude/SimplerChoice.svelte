<script lang="ts">
  import { onMount } from 'svelte'
  import type { SimplerCosts, SimplerLearner } from '../../../src-shared/api/simpler.ts'
  import { learnerCatalog, simplerThan } from '../../../src-shared/catalog/learners.ts'
  import { describeSimplerCosts, simplerTable } from '../../../src-shared/present/simpler.ts'
  import type { LearnerName } from '../../../src-shared/setup.ts'
  import Field from '../../lib/Field.svelte'
  import FigureTable from '../../lib/FigureTable.svelte'
  import JobProgress from '../../lib/JobProgress.svelte'
  import { activeJob, runJob } from '../../lib/jobs.svelte.ts'

  interface Props {
    columns: string[]
    own: LearnerName
    /** Null for the project's own learner. */
    taken: SimplerLearner | null
  }
  let { columns, own, taken = $bindable() }: Props = $props()

  let costs = $state.raw<SimplerCosts | null>()
  const job = $derived(activeJob('simpler.compare'))
  onMount(async () => void (costs = await runJob('simpler.compare', { columns })))
</script>

<Field
  label="Final model"
  hint="A simpler one is easier to read and to defend. The test counts what it loses."
>
  <select bind:value={taken}>
    <option value={null}>{learnerCatalog[own].label}</option>
    {#each simplerThan(own) as name (name)}<option value={name}>{learnerCatalog[name].label}</option>{/each}
  </select>
</Field>
{#if costs}
  <FigureTable label="What a simpler model costs" table={simplerTable(costs)} />
  <p class="muted small">{describeSimplerCosts(costs)}</p>
{:else if job}
  <JobProgress {job} />
{/if}
