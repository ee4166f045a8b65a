<script lang="ts">
  import Redo from '@lucide/svelte/icons/redo-2'
  import Undo from '@lucide/svelte/icons/undo-2'
  import type { Branch, Selection } from '../../../src-shared/api/selection.ts'
  import { isClosed } from '../../../src-shared/choice.ts'
  import { undoable } from '../../lib/undoable.ts'
  import { act, isWorking } from './act.ts'

  let { selection, branch }: { selection: Selection; branch: Branch } = $props()

  const canUndo = $derived(!isClosed(selection) && branch.canUndo)
  const canRedo = $derived(!isClosed(selection) && branch.canRedo)
  const undo = () => canUndo && act('selection.undo', {})
  const redo = () => canRedo && act('selection.redo', {})

  $effect(() => {
    undoable.current = { undo, redo }
    return () => (undoable.current = null)
  })
</script>

<button class="small" data-repeats aria-disabled={!canUndo || isWorking()} onclick={undo}>
  <Undo size={14} /> Undo
</button>
<button class="small" data-repeats aria-disabled={!canRedo || isWorking()} onclick={redo}>
  <Redo size={14} /> Redo
</button>
