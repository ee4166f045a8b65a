<script lang="ts">
  import type { Nested } from '../../../src-shared/api/selection.ts'
  import { formatList } from '../../../src-shared/format.ts'

  let { folds }: { folds: Nested['folds'] } = $props()
</script>

<ol class="small muted" aria-label="Columns kept in each fold">
  {#each folds as { kept }, index (index)}<li>Kept {formatList(kept, 12) || 'nothing'}.</li>{/each}
</ol>
