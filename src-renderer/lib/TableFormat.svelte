<script lang="ts">
  import { tableFormat, tableFormats } from './table-format.svelte.ts'
</script>

<select aria-label="Format of tables" bind:value={tableFormat.chosen}>
  {#each Object.entries(tableFormats) as [format, { label }] (format)}
    <option value={format}>{label}</option>
  {/each}
</select>
