<script lang="ts">
  import { untrack } from 'svelte'
  import type { Reading } from '../../../src-shared/reading.ts'
  import Dialog from '../../lib/Dialog.svelte'
  import ImportPreview from './ImportPreview.svelte'

  interface Props {
    /** Without a path it shows the open project's own file. */
    path?: string
    initial?: Reading
    action: string
    busy?: boolean
    onread: (reading: Reading) => unknown
    onclose: () => void
  }
  let { path, initial = {}, action, busy = false, onread, onclose }: Props = $props()
  let reading = $state(untrack(() => initial))
</script>

<Dialog title="How should this file be read?" wide {onclose}>
  <ImportPreview {path} bind:reading />
  {#snippet actions()}
    <button onclick={onclose}>Cancel</button>
    <button class="primary" aria-disabled={busy} onclick={() => onread($state.snapshot(reading))}>
      {action}
    </button>
  {/snippet}
</Dialog>
