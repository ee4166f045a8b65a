<script lang="ts">
  import FastForward from '@lucide/svelte/icons/fast-forward'
  import type { StudySummary } from '../../../src-shared/api/project.ts'
  import type { Ordering } from '../../../src-shared/api/selection.ts'
  import { countOf } from '../../../src-shared/format.ts'
  import type { Setup } from '../../../src-shared/setup.ts'
  import Card from '../../lib/Card.svelte'
  import JobPrompt from '../../lib/JobPrompt.svelte'
  import { act } from './act.ts'
  import DecisionSettings from './DecisionSettings.svelte'
  import OrderingField from './OrderingField.svelte'

  let { setup, study }: { setup: Setup; study: StudySummary } = $props()
  let ordering = $state<Ordering>('sobol')

  const start = () => act('selection.start', { ordering })

  async function startAndRun() {
    if (await start()) await act('selection.run', { until: 'recommendation' })
  }
</script>

<JobPrompt
  route="selection."
  title="Find out what can go"
  text="From all {countOf(
    study.players.length,
    'column',
  )}, Winnow suggests the one that will be missed least, then refits to measure the loss. You can undo any step. {countOf(
    study.sealedRows,
    'row',
  )} stay sealed for one honest test at the end."
>
  <div class="row">
    <button class="primary" onclick={start}>Go step by step</button>
    <button onclick={startAndRun}><FastForward size={15} /> Run to the recommendation</button>
  </div>
</JobPrompt>

<Card
  title="What decides where to stop"
  hint="The defaults are fine to begin with, and you can change them later."
>
  <div class="fields">
    <DecisionSettings {setup} {study} />
    <OrderingField bind:ordering />
  </div>
</Card>
