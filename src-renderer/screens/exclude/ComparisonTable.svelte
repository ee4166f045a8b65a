<script lang="ts">
  import type { Comparison } from '../../../src-shared/api/selection.ts'
  import { comparisonTable } from '../../../src-shared/present/tables.ts'
  import type { MetricName, Task } from '../../../src-shared/setup.ts'
  import FigureTable from '../../lib/FigureTable.svelte'

  interface Props {
    label: string
    metrics: Comparison[]
    task: Task
    deciding: MetricName
  }
  let { label, metrics, task, deciding }: Props = $props()
</script>

<FigureTable {label} table={comparisonTable(metrics, task)}>
  {#snippet badge(row)}
    {#if metrics[row].metric === deciding}<span class="badge accent">Decides</span>{/if}
  {/snippet}
</FigureTable>
