<script lang="ts">
  import type { Snippet } from 'svelte'

  let { title = 'Advanced settings', children }: { title?: string; children: Snippet } = $props()
  let open = $state(false)
</script>

<details bind:open>
  <summary>{title}</summary>
  {#if open}<div class="stack">{@render children()}</div>{/if}
</details>

<style>
  summary {
    width: fit-content;
    padding-block: 2px;
    color: var(--muted);
    font-size: 13px;
    font-weight: 550;
    cursor: pointer;
  }

  div {
    padding-top: 10px;
  }
</style>
