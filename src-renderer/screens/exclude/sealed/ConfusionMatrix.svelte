<script lang="ts">
  import { formatCount } from '../../../../src-shared/format.ts'
  import { confusionLabels } from '../../../../src-shared/present/confusion.ts'
  import ScrollRegion from '../../../lib/ScrollRegion.svelte'

  let { label, classes, confusion }: { label: string; classes: string[]; confusion: number[][] } = $props()
  const labels = $derived(confusionLabels(classes))
  const totals = $derived(confusion.map((counts) => counts.reduce((sum, count) => sum + count, 0)))
</script>

<ScrollRegion {label}>
  <table>
    <thead>
      <tr>
        <th>Actual</th>
        {#each classes as name, at (name)}<th title={name}>{labels.columns[at]}</th>{/each}
      </tr>
    </thead>
    <tbody>
      {#each confusion as counts, actual (actual)}
        <tr>
          <th scope="row">{labels.rows[actual]}</th>
          {#each counts as count, predicted (predicted)}
            <td
              class={{ muted: count === 0, right: actual === predicted }}
              style:--share={count && count / totals[actual]}
            >
              {formatCount(count)}
            </td>
          {/each}
        </tr>
      {/each}
    </tbody>
  </table>
</ScrollRegion>

<style>
  tbody th {
    width: 50%;
    min-width: 130px;
    font-size: 12px;
    line-height: 1.3;
    overflow-wrap: anywhere;
    white-space: normal;
  }

  thead th + th,
  td {
    text-align: center;
  }

  td {
    --hue: var(--danger);
    background: color-mix(in srgb, var(--hue) calc(var(--share) * 32%), var(--surface));
    font-variant-numeric: tabular-nums;
  }

  .right {
    --hue: var(--accent);
    font-weight: 620;
  }
</style>
