<script lang="ts">
  import Pin from '@lucide/svelte/icons/pin'
  import type { Branch, Selection } from '../../../src-shared/api/selection.ts'
  import { describeBar } from '../../../src-shared/charts/interval-bars.ts'
  import { countOf, formatCount, formatIndex, formatList } from '../../../src-shared/format.ts'
  import { fittedTotal } from '../../../src-shared/present/selection-path.ts'
  import Card from '../../lib/Card.svelte'
  import JobProgress from '../../lib/JobProgress.svelte'
  import { activeJob } from '../../lib/jobs.svelte.ts'
  import Stat from '../../lib/Stat.svelte'
  import { act, isWorking, noteOf } from './act.ts'
  import LastStep from './LastStep.svelte'
  import UndoButtons from './UndoButtons.svelte'

  let { selection, branch }: { selection: Selection; branch: Branch } = $props()

  const orderedBy = { sobol: 'Foretold loss', shapley: 'Shapley’s credit', cxplain: 'CXPlain’s share' }

  let note = $state('')
  const { suggestion, recommendation, position } = $derived(branch)
  const job = $derived(activeJob('selection.'))

  // Whatever the analyst picked holds only for the suggestion that it was picked against.
  const suggestionKey = $derived(JSON.stringify([branch.id, position, branch.pinned, suggestion?.columns]))
  let picked = $derived.by((): string | null => (void suggestionKey, null))
  const other = $derived(suggestion?.candidates.find(({ name }) => name === picked))
  const single = $derived(other?.name ?? (suggestion?.kind === 'removed' ? suggestion.columns[0] : undefined))
  const forecast = $derived(
    other ? { sobol: other.sobol?.value, shapley: other.shapley?.value } : (suggestion?.predicted ?? {}),
  )
  const subject = $derived(
    other?.name ??
      (suggestion?.columns.length === 1
        ? suggestion.columns[0]
        : countOf(suggestion?.columns.length ?? 0, 'column')),
  )
  const nextInLine = $derived(
    suggestion?.kind === 'removed'
      ? suggestion.candidates.filter(({ name, pinned }) => !pinned && name !== single).slice(0, 3)
      : [],
  )
  const pinnedButGone = $derived(branch.pinned.filter((name) => !branch.kept.includes(name)))
  const pastStop = $derived(!recommendation.provisional && position >= recommendation.position)

  async function remove() {
    if (!suggestion) return
    if (await act('selection.remove', { columns: other && [other.name], note: noteOf(note) })) note = ''
  }

  async function pin() {
    if (single !== undefined && (await act('selection.pin', { column: single, note: noteOf(note) })))
      note = ''
  }
</script>

<Card title="{formatCount(branch.kept.length)} of {countOf(selection.columns.length, 'column')} left">
  {#snippet actions()}<UndoButtons {selection} {branch} />{/snippet}

  {#if position > 0}<LastStep step={branch.steps[position - 1]} />{/if}

  <div class="question stack tight">
    {#if suggestion}
      <h3>{pastStop ? 'Go further, and remove' : 'Remove'} <span>{subject}</span>?</h3>
      <p class="small">{other ? 'This is your choice, in place of the suggestion.' : suggestion.why}</p>
      <div class="row">
        {#if forecast.sobol !== undefined}<Stat
            label="Foretold loss (Sobol)"
            value={formatIndex(forecast.sobol)}
          />{/if}
        {#if forecast.shapley !== undefined}<Stat
            label="Shapley’s credit{suggestion.shapleySampled ? ', sampled' : ''}"
            value={formatIndex(forecast.shapley)}
          />{/if}
      </div>
      {#if suggestion.kind === 'screened' && !other}
        <p class="muted small">They are {formatList(suggestion.columns, 12)}.</p>
      {:else if nextInLine.length > 0}
        <table class="fixed" aria-label="Next in line">
          <thead>
            <tr>
              <th>Next in line</th><th class="number">
                {nextInLine[0].fitted ? 'Total in the fit' : orderedBy[branch.ordering]}
              </th>
            </tr>
          </thead>
          <tbody>
            {#each nextInLine as figures (figures.name)}
              {const { name } = $derived(figures)}
              <tr>
                <td class="truncate" title={name}>{name}</td><td class="number">
                  {describeBar(
                    branch.ordering === 'cxplain'
                      ? (figures.cxplain ?? undefined)
                      : (fittedTotal(figures) ?? figures[branch.ordering]?.value),
                  )}
                </td>
              </tr>
            {/each}
          </tbody>
        </table>
      {/if}
    {:else if job}
      <JobProgress {job} />
    {:else if pinnedButGone.length > 0}
      <h3>Pinned, but removed</h3>
      <p class="small">You pinned {formatList(pinnedButGone, 8)} after these steps were taken.</p>
      <button class="primary" onclick={() => act('selection.suggest', {})}>Bring back what is pinned</button>
    {:else if branch.atEnd}
      <h3>The end of the path</h3>
      <p class="small">Nothing more can be removed. Go back to the recommended stop, or to any step below.</p>
    {:else if !isWorking()}
      <h3>Paused</h3>
      <p class="small">The next step has not been worked out yet.</p>
      <button class="primary" onclick={() => act('selection.suggest', {})}>Find the next step</button>
    {/if}
  </div>

  {#if !branch.atEnd}
    {const idle = $derived(isWorking() || !suggestion)}
    <div class="stack tight">
      <input
        aria-label="Note for the log"
        placeholder="Add a note for the log (optional)"
        bind:value={note}
      />
      <div class="choices">
        <button class={{ primary: !pastStop && suggestion }} aria-disabled={idle} onclick={remove}>
          Remove
        </button>
        <button
          aria-disabled={idle || single === undefined}
          title="Keep this column whatever its score"
          onclick={pin}
        >
          <Pin size={14} /> Pin
        </button>
        <select aria-label="Pick another column" disabled={!suggestion} bind:value={picked}>
          <option value={null}>{other ? 'The suggestion' : 'Pick another…'}</option>
          {#each suggestion?.candidates ?? [] as { name, pinned } (name)}
            {#if !pinned}<option value={name}>{name}</option>{/if}
          {/each}
        </select>
      </div>
    </div>
  {/if}
</Card>

<style>
  .question {
    flex: 1;
  }

  h3 {
    font-size: 18px;
    line-height: 1.3;
    overflow-wrap: anywhere;
  }

  h3 span {
    color: var(--accent);
  }

  table {
    font-size: 12.5px;
  }

  th,
  td {
    padding: 1px 0;
    border: none;
    color: var(--muted);
  }

  thead th {
    padding-top: 6px;
    border-top: 1px solid var(--line);
  }

  th.number {
    width: 100px;
  }

  .choices {
    display: grid;
    grid-template-columns: auto auto minmax(0, 1fr);
    gap: 8px;
  }
</style>
