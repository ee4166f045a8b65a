<script lang="ts">
  import type { Reading } from '../../../src-shared/reading.ts'
  import Dialog from '../../lib/Dialog.svelte'
  import { isBusy, runJob } from '../../lib/jobs.svelte.ts'
  import ImportPreview from '../data/ImportPreview.svelte'

  let { path, onclose }: { path: string; onclose: () => void } = $props()
  let reading = $state<Reading>({})

  async function importFile() {
    if (await runJob('project.create', { from: { file: path }, reading: $state.snapshot(reading) })) onclose()
  }
</script>

<Dialog title="How should this file be read?" wide {onclose}>
  <ImportPreview {path} bind:reading />
  {#snippet actions()}
    <button onclick={onclose}>Cancel</button>
    <button class="primary" aria-disabled={isBusy('project.create')} onclick={importFile}>Import</button>
  {/snippet}
</Dialog>
