<script lang="ts">
  let { label, columns }: { label: string; columns: string[] } = $props()
</script>

<ul class="row plain-list" aria-label={label}>
  {#each columns as name (name)}
    <li class="badge accent"><span class="truncate">{name}</span></li>
  {/each}
</ul>

<style>
  ul {
    gap: 6px;
  }

  li {
    max-width: 100%;
    font-size: 13px;
  }
</style>
