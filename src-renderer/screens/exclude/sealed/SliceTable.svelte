<script lang="ts">
  import type { Slice } from '../../../../src-shared/api/selection.ts'
  import { sliceTable } from '../../../../src-shared/present/tables.ts'
  import FigureTable from '../../../lib/FigureTable.svelte'

  interface Props {
    label: string
    heading: string
    slices: Slice[]
    format?: (value: number) => string
  }
  let { label, heading, slices, format }: Props = $props()
</script>

<FigureTable {label} table={sliceTable(heading, slices, format)}>
  {#snippet badge(row)}
    {#if slices[row].loss.low > 0}<span class="badge warn">Worse</span>{/if}
  {/snippet}
</FigureTable>
