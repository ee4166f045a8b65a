<script lang="ts">
  import type { Reading } from '../../../src-shared/reading.ts'
  import { isBusy, runJob } from '../../lib/jobs.svelte.ts'
  import ReadingDialog from '../data/ReadingDialog.svelte'

  let { path, onclose }: { path: string; onclose: () => void } = $props()

  async function importFile(reading: Reading) {
    if (await runJob('project.create', { from: { file: path }, reading })) onclose()
  }
</script>

<ReadingDialog {path} action="Import" busy={isBusy('project.create')} onread={importFile} {onclose} />
