<script lang="ts">
  import type { Selection } from '../../../src-shared/api/selection.ts'
  import { countOf, formatCount, formatList, formatTimes } from '../../../src-shared/format.ts'
  import Banner from '../../lib/Banner.svelte'
  import Dialog from '../../lib/Dialog.svelte'
  import Field from '../../lib/Field.svelte'
  import { isWorking, noteOf } from './act.ts'

  interface Props {
    columns: string[]
    selection: Selection
    rows: number
    onconfirm: (note: string | null) => void
    onclose: () => void
  }
  let { columns, selection, rows, onconfirm, onclose }: Props = $props()
  let note = $state('')
</script>

<Dialog
  title="Finish with {formatCount(columns.length)} of {countOf(selection.columns.length, 'column')}?"
  {onclose}
>
  <p><strong>{formatList(columns, 20)}</strong></p>
  <p>
    Winnow will score these against all the columns on the {countOf(rows, 'sealed row')}, which no step has
    seen. The test is honest only if you do not choose again after seeing it, so the log records each opening.
  </p>
  {#if selection.timesOpened > 0}
    <Banner tone="warn">
      This project’s sealed test has been opened {formatTimes(selection.timesOpened)} already. The report will say
      so.
    </Banner>
  {/if}
  <Field label="Reason, for the log (optional)"><input bind:value={note} /></Field>
  {#snippet actions()}
    <button onclick={onclose}>Not yet</button>
    <button class="primary" disabled={isWorking()} onclick={() => onconfirm(noteOf(note))}>
      Open the sealed test
    </button>
  {/snippet}
</Dialog>
