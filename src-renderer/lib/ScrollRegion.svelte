<script lang="ts">
  import type { Snippet } from 'svelte'

  let { label, children }: { label: string; children: Snippet } = $props()
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (a region that scrolls must take the keyboard) -->
<div role="group" aria-label={label} tabindex="0">{@render children()}</div>

<style>
  div {
    /* A dialog that is short of room shrinks this first. */
    min-height: 90px;
    overflow: auto;
  }
</style>
