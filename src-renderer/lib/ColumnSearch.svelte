<script lang="ts" module>
  export const matches = (name: string, search: string): boolean =>
    name.toLowerCase().includes(search.trim().toLowerCase())
</script>

<script lang="ts">
  let { search = $bindable(), label = 'Find a column' }: { search: string; label?: string } = $props()
</script>

<input class="small" type="search" placeholder={label} aria-label={label} bind:value={search} />
