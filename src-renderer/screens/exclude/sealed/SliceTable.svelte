<script lang="ts">
  import type { Slice } from '../../../../src-shared/api/selection.ts'
  import { formatCount, formatEstimate, formatIndex } from '../../../../src-shared/format.ts'

  interface Props {
    label: string
    heading: string
    slices: Slice[]
    format?: (value: number) => string
  }
  let { label, heading, slices, format = formatIndex }: Props = $props()
</script>

<table class="fixed" aria-label={label}>
  <thead>
    <tr>
      <th>{heading}</th><th class="number">Rows</th><th class="number">All columns</th>
      <th class="number">Kept columns</th><th class="number">Loss</th>
    </tr>
  </thead>
  <tbody>
    {#each slices as { name, rows, all, kept, loss }, index (index)}
      <tr>
        <th scope="row">
          {name}
          {#if loss.low > 0}<span class="badge warn">Worse</span>{/if}
        </th>
        <td class="number">{formatCount(rows)}</td>
        <td class="number">{format(all)}</td>
        <td class="number">{format(kept)}</td>
        <td class="number">{formatEstimate(loss, format)}</td>
      </tr>
    {/each}
  </tbody>
</table>

<style>
  thead th:last-child {
    width: 220px;
  }
</style>
