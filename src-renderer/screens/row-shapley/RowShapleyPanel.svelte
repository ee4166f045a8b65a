<script lang="ts">
  import type { RowShapley } from '../../../src-shared/api/model.ts'
  import Card from '../../lib/Card.svelte'
  import Choice from '../../lib/Choice.svelte'
  import EmptyState from '../../lib/EmptyState.svelte'
  import Field from '../../lib/Field.svelte'
  import JobProgress from '../../lib/JobProgress.svelte'
  import { activeJob, isBusy, runJob } from '../../lib/jobs.svelte.ts'
  import Loaded from '../../lib/Loaded.svelte'
  import NumberInput from '../../lib/NumberInput.svelte'
  import { project } from '../../lib/project.svelte.ts'
  import { query } from '../../lib/query.svelte.ts'
  import StaleBanner from '../../lib/StaleBanner.svelte'
  import AllRowsCard from './AllRowsCard.svelte'
  import RowCard from './RowCard.svelte'

  const saved = query('rowShapley.get', () => ({}))
  const outputs = $derived(project.state?.study?.outputs)
  const classes = $derived(outputs ?? project.state?.study?.classes)
  const job = $derived(activeJob('rowShapley.'))
  const busy = $derived(isBusy('rowShapley.'))

  const savedClass = $derived(classes?.find((name) => name === saved.value?.class))
  let explainedClass = $derived(savedClass ?? outputs?.[0] ?? classes?.at(-1))
  const subjects = query('cxplain.subjects', () => ({}))
  // An image has hundreds of columns, and the work grows with their number.
  const isImage = $derived(Boolean(subjects.value?.image))
  const wrapped = query('model.get', () => ({}))
  /** A model of one input has nothing to split its prediction among. */
  const onlyInput = $derived(
    subjects.value?.text
      ? { name: 'a text', parts: 'words' }
      : subjects.value?.isFolder && wrapped.value && { name: 'an image', parts: 'pixels' },
  )
  const savedBackground = $derived(saved.value?.background?.length ?? saved.value?.backgroundRows)
  let rows = $derived(isImage ? 5 : 100)
  let background = $derived(savedBackground ?? (isImage ? 10 : 50))
  let picked = $state<number | null>(null)

  const compute = () =>
    runJob('rowShapley.compute', {
      rows: { sample: rows },
      background: { sample: background },
      class: explainedClass,
    })

  /** A row outside the sample joins it. */
  async function pick(result: RowShapley, row: number): Promise<boolean> {
    const isKnown = result.rows.some((own) => own.row === row)
    const now = isKnown ? result : await runJob('rowShapley.addRow', { row })
    const found = now?.rows.some((own) => own.row === row) ?? false
    if (found) picked = row
    return found
  }
</script>

{#if onlyInput}
  <Card title="Shapley values for rows">
    <EmptyState
      title="There is only {onlyInput.name} to explain"
      text="Shapley values split a prediction among columns. The CXPlain tab shows which {onlyInput.parts} count."
    />
  </Card>
{:else}
  <Loaded query={saved}>
    {#snippet children(result)}
      <Card
        title="Shapley values for rows"
        hint="How far each column moves one row’s prediction from the average. They describe the model, not causes, nor the loss after refitting."
      >
        {#if job}
          <JobProgress {job} />
        {:else}
          <div class="fields">
            <Field label="Rows to explain">
              <NumberInput bind:value={rows} min={1} max={5000} step={1} />
            </Field>
            <Field label="Background rows">
              <NumberInput bind:value={background} min={1} max={1000} step={1} />
            </Field>
            {#if classes && explainedClass !== undefined}
              <Field label={outputs ? 'Target' : 'Class'}>
                <Choice
                  value={explainedClass}
                  options={classes}
                  onchange={(name) => (explainedClass = name)}
                />
              </Field>
            {/if}
            <div>
              <button class={{ primary: !result }} disabled={busy} onclick={compute}>
                Compute Shapley values
              </button>
            </div>
          </div>
        {/if}
      </Card>
      {#if result}
        <StaleBanner status={result} disabled={busy} onrefresh={compute} />
        {const shown = $derived(result.rows.find(({ row }) => row === picked) ?? result.rows[0])}
        <div class="columns">
          <AllRowsCard {result} picked={shown.row} onpick={(row) => (picked = row)} />
          <RowCard
            {result}
            {shown}
            lastRow={(project.state?.source.rows ?? 1) - 1}
            onpick={(row) => pick(result, row)}
          />
        </div>
      {/if}
    {/snippet}
  </Loaded>
{/if}

<style>
  .fields {
    align-items: end;
  }
</style>
