<script lang="ts">
  import type { Reading } from '../../../src-shared/reading.ts'
  import { query } from '../../lib/query.svelte.ts'
  import ReadingFields from '../data/ReadingFields.svelte'

  let { path, reading, onchange }: { path: string; reading: Reading; onchange: (reading: Reading) => void } =
    $props()
  // Only for the file's format and sheets: what is automatic here follows the project's file.
  const preview = query('data.preview', () => ({ path }))
</script>

<ReadingFields
  bind:reading={() => reading, onchange}
  preview={preview.value && { ...preview.value, table: null }}
/>
