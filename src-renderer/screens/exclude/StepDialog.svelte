<script lang="ts">
  import { untrack } from 'svelte'
  import type { Step } from '../../../src-shared/api/selection.ts'
  import { stepLabel } from '../../../src-shared/charts/exclusion.ts'
  import Dialog from '../../lib/Dialog.svelte'
  import Field from '../../lib/Field.svelte'
  import { act, isWorking, noteOf } from './act.ts'

  let { index, step, onclose }: { index: number; step: Step; onclose: () => void } = $props()
  let note = $state(untrack(() => step.note ?? ''))

  async function save() {
    if (await act('selection.note', { step: index, note: noteOf(note) })) onclose()
  }
</script>

<Dialog title="Step {index + 1}: {stepLabel(step)}" {onclose}>
  <p>{step.why}</p>
  {#if step.kind === 'screened'}<Field label="Removed">
      <textarea readonly rows="5" value={step.removed.join(', ')}></textarea>
    </Field>{/if}
  <Field label="Note" hint="It goes into the log and the report.">
    <textarea rows="3" bind:value={note}></textarea>
  </Field>
  {#snippet actions()}
    <button onclick={onclose}>Cancel</button>
    <button class="primary" aria-disabled={isWorking()} onclick={save}>Save the note</button>
  {/snippet}
</Dialog>
