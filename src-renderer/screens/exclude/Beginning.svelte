<script lang="ts">
  import FastForward from '@lucide/svelte/icons/fast-forward'
  import type { StudySummary } from '../../../src-shared/api/project.ts'
  import type { Ordering } from '../../../src-shared/api/selection.ts'
  import { countOf } from '../../../src-shared/format.ts'
  import { describeOpenings } from '../../../src-shared/present/final-test.ts'
  import type { Setup } from '../../../src-shared/setup.ts'
  import Advanced from '../../lib/Advanced.svelte'
  import Card from '../../lib/Card.svelte'
  import JobPrompt from '../../lib/JobPrompt.svelte'
  import { act } from './act.ts'
  import DecisionSettings from './DecisionSettings.svelte'
  import OrderingField from './OrderingField.svelte'

  interface Props {
    setup: Setup
    study: StudySummary
    timesOpened: number
    onstarted: () => void
  }
  let { setup, study, timesOpened, onstarted }: Props = $props()
  const options = $state({ ordering: 'sobol' as Ordering, screen: true, race: false })
  const test = $derived(
    timesOpened > 0
      ? describeOpenings(timesOpened)
      : study.sealedRows > 0
        ? `${countOf(study.sealedRows, 'row')} stay sealed for one honest test at the end.`
        : 'Nested validation tests your choice at the end.',
  )

  async function start(thenRun: boolean) {
    if (!(await act('selection.start', { ...options }))) return
    onstarted()
    if (thenRun) await act('selection.run', { until: 'recommendation' })
  }
</script>

<JobPrompt
  route="selection."
  title="Find out what can go"
  text="Winnow suggests which of the {countOf(
    study.variables.length,
    'column',
  )} will be missed least, then refits to measure the loss. You can undo any step. {test}"
>
  <div class="row">
    <button class="primary" onclick={() => start(false)}>Go step by step</button>
    <button onclick={() => start(true)}><FastForward size={15} /> Run to the recommendation</button>
  </div>
</JobPrompt>

<Card
  title="What decides where to stop"
  hint="The defaults are fine to begin with, and you can change them later."
>
  <div class="fields"><DecisionSettings {setup} {study} /></div>
  <Advanced>
    <div class="fields"><OrderingField bind:ordering={options.ordering} /></div>
    <div class="stack tight">
      <label class="check">
        <input type="checkbox" bind:checked={options.screen} /> Screen a wide table first: its weakest columns go
        in a few quick rounds
      </label>
      <label class="check">
        <input type="checkbox" bind:checked={options.race} /> Run faster: at each step, measure again only the columns
        that may be the weakest
      </label>
    </div>
  </Advanced>
</Card>
