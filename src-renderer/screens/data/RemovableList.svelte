<script lang="ts">
  let { label, items, onremove }: { label: string; items: string[]; onremove: (at: number) => unknown } =
    $props()
</script>

{#if items.length > 0}
  <ul class="plain-list" aria-label={label}>
    {#each items as text, at (at)}
      <li>
        <span>{text}</span>
        <button class="small" aria-label="Remove: {text}" onclick={() => onremove(at)}>Remove</button>
      </li>
    {/each}
  </ul>
{/if}

<style>
  li {
    display: flex;
    align-items: center;
    justify-content: space-between;
    gap: 12px;
    padding-block: 6px;
    border-bottom: 1px solid var(--line);
  }
</style>
