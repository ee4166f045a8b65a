<script lang="ts" module>
  export const matches = (name: string, search: string): boolean =>
    name.toLowerCase().includes(search.trim().toLowerCase())
</script>

<script lang="ts">
  let { search = $bindable() }: { search: string } = $props()
</script>

<input
  class="small"
  type="search"
  placeholder="Find a column"
  aria-label="Find a column"
  bind:value={search}
/>
