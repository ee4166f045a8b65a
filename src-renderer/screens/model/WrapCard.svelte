<script lang="ts">
  import { onMount } from 'svelte'
  import type { ModelDraft, ModelOrigin } from '../../../src-shared/api/model.ts'
  import { messageOf } from '../../../src-shared/errors.ts'
  import type { Wrapping } from '../../../src-shared/wrapping.ts'
  import Banner from '../../lib/Banner.svelte'
  import Card from '../../lib/Card.svelte'
  import { call } from '../../lib/host/index.ts'
  import JobProgress from '../../lib/JobProgress.svelte'
  import { activeJob, isBusy, jobs, runJob } from '../../lib/jobs.svelte.ts'
  import InputTable from './InputTable.svelte'
  import OutputFields from './OutputFields.svelte'
  import Problem from './Problem.svelte'
  import ScoreSummary from './ScoreSummary.svelte'
  import TrialTable from './TrialTable.svelte'

  interface Props {
    from: ModelOrigin | undefined
    earlier: Wrapping
    columns: string[]
    targetClasses: string[] | null
    /** Whether the model could not even be opened. */
    refused: boolean
    onclose: () => void
  }
  let { from, earlier, columns, targetClasses, refused = $bindable(), onclose }: Props = $props()

  let wrapping = $state.raw<Wrapping>({})
  let draft = $state.raw<ModelDraft | null>(null)
  let failure = $state<string | null>(null)
  let trying = $state(true)
  const job = $derived(activeJob('model.'))
  const questions = $derived([...new Set(draft?.inputs.flatMap(({ question }) => question ?? []))])
  let latest = 0

  async function answer(answers: Wrapping) {
    const attempt = ++latest
    wrapping = { ...wrapping, ...answers }
    trying = true
    refused = false
    const outcome = await call('model.try', { from, wrapping }).catch(messageOf)
    if (attempt !== latest) return
    if (typeof outcome === 'string') failure = outcome
    else [draft, failure] = [outcome, null]
    trying = false
    refused = draft === null
  }

  const chooseColumn = (input: string, column: string) =>
    answer({
      inputs: [...(wrapping.inputs ?? []).filter((other) => other.input !== input), { input, column }],
    })

  async function keep() {
    if (await runJob('model.wrap', { from, wrapping })) onclose()
  }

  const trainedAnswers = [
    { trained: true, text: 'Yes, or I am not sure: label its scores in-sample' },
    { trained: false, text: 'No, it never saw them' },
  ]

  /** A trial ends with its card, and so does a command that hangs in it. */
  function abandon(routes: string[]) {
    latest++
    for (const { id, route } of jobs.list) if (routes.includes(route)) void call('job.cancel', { id })
  }

  function cancel() {
    abandon(['model.wrap'])
    onclose()
  }

  onMount(() => {
    void answer(earlier)
    return () => abandon(['model.try'])
  })
</script>

<Card title={draft ? `Wrap ${draft.name}` : 'Wrap a model'} hint={draft?.summary}>
  {#snippet actions()}
    <button onclick={cancel}>Cancel</button>
    <button
      class="primary"
      disabled={trying || isBusy('model.') || failure !== null || draft?.obstacle !== null}
      onclick={keep}
    >
      Use this model
    </button>
  {/snippet}
  <div class="stack" aria-busy={trying}>
    {#if failure !== null}
      <Problem message={failure} />
    {:else if questions.length > 0}
      {#each questions.slice(0, 3) as question (question)}<Banner tone="warn">{question}</Banner>{/each}
    {:else if draft?.obstacle}
      <Problem message={draft.obstacle} />
    {/if}
    {#if draft}
      <div class="columns">
        <section class="stack tight">
          <h3>Inputs</h3>
          <InputTable matches={draft.inputs} {columns} onchoose={chooseColumn} />
          <h3>Outputs</h3>
          <OutputFields {draft} {wrapping} {targetClasses} onchange={answer} />
        </section>
        <section class="stack tight">
          <h3>Trial</h3>
          {#if draft.trial}
            <TrialTable trial={draft.trial} classes={draft.classes} margins={draft.margins} />
          {:else}
            <p class="muted">
              The model is tried on a few rows as soon as its inputs and outputs are settled.
            </p>
          {/if}
          <ScoreSummary
            score={draft.score}
            inSample={wrapping.trainedOnTheseRows !== false}
            notes={draft.notes}
          />
          <fieldset class="stack tight">
            <legend><strong>Was the model trained on these rows?</strong></legend>
            {#each trainedAnswers as { trained, text } (text)}
              <label class="check">
                <input
                  type="radio"
                  name="trained"
                  checked={(wrapping.trainedOnTheseRows ?? true) === trained}
                  onchange={() => (wrapping = { ...wrapping, trainedOnTheseRows: trained })}
                />
                {text}
              </label>
            {/each}
          </fieldset>
        </section>
      </div>
    {:else if job}
      <JobProgress {job} />
    {/if}
  </div>
</Card>

<style>
  .columns {
    gap: 16px 32px;
  }

  h3:not(:first-child),
  fieldset {
    margin: 8px 0 0;
  }

  legend {
    padding: 0 0 6px;
  }
</style>
