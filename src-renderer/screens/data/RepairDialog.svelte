<script lang="ts">
  import type { ColumnProfile } from '../../../src-shared/api/data.ts'
  import { namesIn } from '../../../src-shared/catalog/names.ts'
  import { formatCount } from '../../../src-shared/format.ts'
  import type { Reading } from '../../../src-shared/reading.ts'
  import { describeRepair, type Repair } from '../../../src-shared/repairs.ts'
  import { hasDecimalComma, typedNumbers, withDecimalPoint } from '../../../src-shared/typed-numbers.ts'
  import Choice from '../../lib/Choice.svelte'
  import Dialog from '../../lib/Dialog.svelte'
  import Field from '../../lib/Field.svelte'
  import { query } from '../../lib/query.svelte.ts'
  import Histogram from './Histogram.svelte'

  interface Props {
    kind: Repair['kind']
    title: string
    columns: ColumnProfile[]
    reading: Reading
    /** The column that is offered first, if it is among them. */
    first: string | null
    onadd: (repair: Repair) => unknown
    onclose: () => void
  }
  let { kind, title, columns, reading, first, onadd, onclose }: Props = $props()
  const id = $props.id()

  let chosenName = $state<string | null>(null)
  const profile = $derived(columns.find(({ name }) => name === (chosenName ?? first)) ?? columns[0])
  const picksValues = $derived(kind === 'merge-classes' || (kind === 'missing-codes' && !profile.range))
  const values = query('data.values', () => (picksValues || !profile.range ? { column: profile.name } : null))
  let picked = $state<string[]>([])
  let text = $state('')
  // As text, since a number field drops a decimal comma.
  const ends = $state(['', ''])
  const comparisons = {
    '=': 'is',
    '!=': 'is not',
    '<': 'is below',
    '<=': 'is at most',
    '>': 'is above',
    '>=': 'is at least',
  }
  let comparison = $state<keyof typeof comparisons>('=')

  // Categories have no order.
  const offered = $derived(namesIn(comparisons).slice(0, profile.range ? undefined : 2))

  const repair = $derived.by((): Repair | null => {
    const column = profile.name
    const typed = text.trim()
    if (kind === 'valid-range') {
      const [min, max] = ends.map((end) => (end.trim() ? Number(withDecimalPoint(end, reading)) : null))
      const given = [min, max].filter((end) => end !== null)
      return given.length > 0 && given.every(Number.isFinite) ? { kind, column, min, max } : null
    }
    const value = profile.kind === 'number' ? withDecimalPoint(typed, reading) : typed
    if (kind === 'row-filter') return typed ? { kind, column, comparison, value } : null
    if (kind === 'merge-classes')
      return picked.length > 0 && typed ? { kind, column, classes: picked, into: typed } : null
    const codes = picksValues
      ? picked
      : profile.kind === 'number'
        ? typedNumbers(typed, reading)
        : typed.split(/[\s,;]+/).filter(Boolean)
    return codes.length > 0 ? { kind, column, codes } : null
  })

  function chooseColumn(name: string) {
    chosenName = name
    picked = []
    comparison = '='
  }

  function submit(event: SubmitEvent) {
    event.preventDefault()
    if (repair) onadd(repair)
  }
</script>

<Dialog {title} {onclose}>
  <form {id} class="stack" onsubmit={submit}>
    <Field label="Column">
      <Choice value={profile.name} options={columns.map(({ name }) => name)} onchange={chooseColumn} />
    </Field>
    {#if profile.range && !picksValues}
      <div>
        <Histogram column={profile} height={56} />
        <p class="row spread muted small"><span>{profile.range[0]}</span><span>{profile.range[1]}</span></p>
      </div>
    {/if}
    {#if picksValues}
      <div class="values" role="group" aria-label="Values">
        {#each values.value ?? [] as { value, count } (value)}
          <label class="check" title={value}>
            <input type="checkbox" {value} bind:group={picked} />
            <span class="truncate">{value}</span> <span class="muted small">({formatCount(count)})</span>
          </label>
        {/each}
      </div>
    {/if}
    {#if kind === 'merge-classes'}
      <Field label="Name of the merged class"><input bind:value={text} /></Field>
    {:else if kind === 'valid-range'}
      <div class="fields">
        <Field label="Lowest valid value"><input inputmode="decimal" bind:value={ends[0]} /></Field>
        <Field label="Highest valid value"><input inputmode="decimal" bind:value={ends[1]} /></Field>
      </div>
    {:else if kind === 'row-filter'}
      <div class="fields">
        <Field label="Use the rows where it">
          <Choice bind:value={comparison} options={offered} label={(option) => comparisons[option]} />
        </Field>
        <Field label="Value"><input list="{id}-values" bind:value={text} /></Field>
        <datalist id="{id}-values">
          {#each values.value ?? [] as { value } (value)}<option {value}></option>{/each}
        </datalist>
      </div>
    {:else if !picksValues}
      <Field
        label="Values that mean “not recorded”"
        hint={hasDecimalComma(reading)
          ? 'Separate several by semicolons: 9,99; 99999'
          : 'Separate several by commas: 0, 99999'}
      >
        <input bind:value={text} />
      </Field>
    {/if}
    <p class="muted small" role="status">{repair ? describeRepair(repair) : '\u00A0'}</p>
  </form>
  {#snippet actions()}
    <button onclick={onclose}>Cancel</button>
    <button class="primary" form={id} disabled={!repair}>Add the repair</button>
  {/snippet}
</Dialog>

<style>
  .values {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(140px, 1fr));
    gap: 4px 12px;
    max-height: 220px;
    overflow: auto;
  }
</style>
