<script lang="ts">
  import type { FindingKind } from '../../../src-shared/api/data.ts'
  import { flagLabels, leavesOut } from './roles.ts'

  let { flag }: { flag: FindingKind } = $props()
</script>

<span class={['badge', { danger: flag === 'leak', warn: flag !== 'leak' && !leavesOut(flag) }]}>
  {flagLabels[flag]}
</span>
