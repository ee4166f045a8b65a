<script lang="ts">
  import type { Source } from '../../../src-shared/api/project.ts'
  import Loaded from '../../lib/Loaded.svelte'
  import Pager from '../../lib/Pager.svelte'
  import { query } from '../../lib/query.svelte.ts'
  import CellsTable from './CellsTable.svelte'

  let { source }: { source: Source } = $props()
  const size = { rows: 15, columns: 30 }
  let firstRow = $state(0)
  let firstColumn = $state(0)
  const page = query('data.rows', () => ({ firstRow, firstColumn, ...size }))
</script>

<div class="row spread">
  <p class="muted small">As imported, before any repair.</p>
  <div class="row small muted">
    {#if source.columns.length > size.columns}
      Columns <Pager
        noun="columns"
        total={source.columns.length}
        size={size.columns}
        bind:from={firstColumn}
      />
    {/if}
    {#if source.rows > size.rows}
      Rows <Pager noun="rows" total={source.rows} size={size.rows} bind:from={firstRow} />
    {/if}
  </div>
</div>
<Loaded query={page}>
  {#snippet children(rows)}
    <CellsTable
      label="Rows"
      names={source.columns.slice(firstColumn, firstColumn + size.columns)}
      {rows}
      {firstRow}
    />
  {/snippet}
</Loaded>
