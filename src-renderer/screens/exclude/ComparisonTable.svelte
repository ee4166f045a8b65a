<script lang="ts">
  import type { Comparison, Selection } from '../../../src-shared/api/selection.ts'
  import { comparisonTable } from '../../../src-shared/present/tables.ts'
  import FigureTable from '../../lib/FigureTable.svelte'

  let { label, metrics, selection }: { label: string; metrics: Comparison[]; selection: Selection } = $props()
</script>

<FigureTable {label} table={comparisonTable(metrics, selection.task)}>
  {#snippet badge(row)}
    {#if metrics[row].metric === selection.metric}<span class="badge accent">Decides</span>{/if}
  {/snippet}
</FigureTable>
