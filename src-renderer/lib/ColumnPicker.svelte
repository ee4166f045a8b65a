<script lang="ts">
  import { formatCount } from '../../src-shared/format.ts'
  import ColumnSearch, { matches } from './ColumnSearch.svelte'

  let {
    label,
    columns,
    chosen = $bindable(),
  }: { label: string; columns: string[]; chosen: string[] } = $props()
  let search = $state('')
  const matching = $derived(columns.filter((name) => matches(name, search)))

  const toggle = (column: string) =>
    (chosen = columns.filter((name) => (name === column) !== chosen.includes(name)))
</script>

<div class="row spread">
  <ColumnSearch bind:search />
  <span class="muted small">{formatCount(chosen.length)} of {formatCount(columns.length)} chosen</span>
</div>
<div class="list" role="group" aria-label={label}>
  {#each matching as name (name)}
    <label class="check" title={name}>
      <input type="checkbox" checked={chosen.includes(name)} onchange={() => toggle(name)} />
      <span class="truncate">{name}</span>
    </label>
  {/each}
</div>

<style>
  .list {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    gap: 6px 12px;
    max-height: 280px;
    padding: 4px;
    overflow: auto;
  }
</style>
