<script lang="ts">
  import { defaultOuterFolds, type Selection } from '../../../src-shared/api/selection.ts'
  import type { SimplerLearner } from '../../../src-shared/api/simpler.ts'
  import { simplerThan } from '../../../src-shared/catalog/learners.ts'
  import { countOf, formatCount, formatList } from '../../../src-shared/format.ts'
  import { describeOpenings, testOf, testWords } from '../../../src-shared/present/final-test.ts'
  import Banner from '../../lib/Banner.svelte'
  import Dialog from '../../lib/Dialog.svelte'
  import Field from '../../lib/Field.svelte'
  import NumberInput from '../../lib/NumberInput.svelte'
  import { isWorking, noteOf } from './act.ts'
  import SimplerChoice from './SimplerChoice.svelte'

  interface Props {
    columns: string[]
    selection: Selection
    rows: number
    /** Held by the caller, so that it outlives a test that fails. */
    note: string
    onconfirm: (how: { note: string | null; folds: number; learner: SimplerLearner | null }) => void
    onclose: () => void
  }
  let { columns, selection, rows, note = $bindable(), onconfirm, onclose }: Props = $props()
  let folds = $state(defaultOuterFolds)
  let learner = $state<SimplerLearner | null>(null)
  const test = $derived(testOf({ sealedRows: rows }))
</script>

<Dialog
  title="Finish with {formatCount(columns.length)} of {countOf(selection.columns.length, 'column')}?"
  {onclose}
>
  <p><strong>{formatList(columns, 20)}</strong></p>
  <p>
    {#if test === 'sealed'}
      Winnow will score these against all the columns on the {countOf(rows, 'sealed row')}, which no step has
      seen.
    {:else}
      Winnow will repeat the selection without each fold of the rows in turn, with your pins and your own
      steps, and score it on that fold against all the columns.
    {/if}
    The test is honest only if you do not choose again after seeing it, so the log records each opening. The metric
    and the tolerance that give the verdict are fixed at the opening too: set them first.
  </p>
  {#if selection.timesOpened > 0}
    <Banner tone="warn">{describeOpenings(selection.timesOpened)}</Banner>
  {/if}
  {#if simplerThan(selection.learner).length > 0}<SimplerChoice
      {columns}
      own={selection.learner}
      bind:taken={learner}
    />{/if}
  {#if test === 'nested'}
    <Field label="Outer folds" hint="More folds leave each selection more rows, and take longer.">
      <NumberInput bind:value={folds} min={2} max={20} step={1} />
    </Field>
  {/if}
  <Field label="Reason, for the log (optional)"><input bind:value={note} /></Field>
  {#snippet actions()}
    <button onclick={onclose}>Not yet</button>
    <button
      class="primary"
      disabled={isWorking()}
      onclick={() => onconfirm({ note: noteOf(note), folds, learner })}
    >
      {testWords[test].open}
    </button>
  {/snippet}
</Dialog>
