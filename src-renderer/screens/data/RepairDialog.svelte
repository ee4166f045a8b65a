<script lang="ts">
  import type { ColumnProfile } from '../../../src-shared/api/data.ts'
  import { namesIn } from '../../../src-shared/catalog/names.ts'
  import { formatCount } from '../../../src-shared/format.ts'
  import type { Repair } from '../../../src-shared/repairs.ts'
  import Choice from '../../lib/Choice.svelte'
  import Dialog from '../../lib/Dialog.svelte'
  import Field from '../../lib/Field.svelte'
  import { query } from '../../lib/query.svelte.ts'
  import Histogram from './Histogram.svelte'

  interface Props {
    kind: Repair['kind']
    title: string
    columns: ColumnProfile[]
    /** The column that is offered first, if it is among them. */
    first: string | null
    onadd: (repair: Repair) => unknown
    onclose: () => void
  }
  let { kind, title, columns, first, onadd, onclose }: Props = $props()
  const id = $props.id()

  let chosenName = $state<string | null>(null)
  const profile = $derived(columns.find(({ name }) => name === (chosenName ?? first)) ?? columns[0])
  const picksValues = $derived(kind === 'merge-classes' || (kind === 'missing-codes' && !profile.range))
  const values = query('data.values', () => (picksValues || !profile.range ? { column: profile.name } : null))
  let picked = $state<string[]>([])
  let text = $state('')
  let min = $state<number | null>(null)
  let max = $state<number | null>(null)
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
    if (kind === 'valid-range') return min === null && max === null ? null : { kind, column, min, max }
    if (kind === 'row-filter') return typed ? { kind, column, comparison, value: typed } : null
    if (kind === 'merge-classes')
      return picked.length > 0 && typed ? { kind, column, classes: picked, into: typed } : null
    const codes = picksValues ? picked : typed.split(/[\s,;]+/).filter(Boolean)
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
        <Field label="Lowest valid value"><input type="number" step="any" bind:value={min} /></Field>
        <Field label="Highest valid value"><input type="number" step="any" bind:value={max} /></Field>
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
      <Field label="Values that mean “not recorded”" hint="Separate several by commas: 0, 99999">
        <input bind:value={text} />
      </Field>
    {/if}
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
