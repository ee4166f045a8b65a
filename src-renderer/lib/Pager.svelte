<script lang="ts">
  import ChevronLeft from '@lucide/svelte/icons/chevron-left'
  import ChevronRight from '@lucide/svelte/icons/chevron-right'
  import { formatCount } from '../../src-shared/format.ts'

  interface Props {
    /** What is counted, in the plural. */
    noun: string
    total: number
    size: number
    /** The index of the first item shown. */
    from: number
  }
  let { noun, total, size, from = $bindable() }: Props = $props()

  $effect(() => {
    if (from >= total) from = 0
  })
</script>

{#if total > size}
  <div class="row small muted">
    <span aria-live="polite">
      {formatCount(from + 1)}–{formatCount(Math.min(from + size, total))} of {formatCount(total)}
    </span>
    <button
      class="small"
      data-repeats
      aria-label="Previous {noun}"
      disabled={from === 0}
      onclick={() => (from -= size)}
    >
      <ChevronLeft size={14} />
    </button>
    <button
      class="small"
      data-repeats
      aria-label="Next {noun}"
      disabled={from + size >= total}
      onclick={() => (from += size)}
    >
      <ChevronRight size={14} />
    </button>
  </div>
{/if}
