<script lang="ts">
  import { formatCount } from '../../../../src-shared/format.ts'
  import ScrollRegion from '../../../lib/ScrollRegion.svelte'

  let { label, classes, confusion }: { label: string; classes: string[]; confusion: number[][] } = $props()
  const totals = $derived(confusion.map((counts) => counts.reduce((sum, count) => sum + count, 0)))
</script>

<ScrollRegion {label}>
  <table>
    <thead>
      <tr>
        <th>Actual</th>
        {#each classes as name (name)}<th class="truncate" title={name}>{name}</th>{/each}
      </tr>
    </thead>
    <tbody>
      {#each confusion as counts, actual (actual)}
        <tr>
          <th scope="row" class="truncate" title={classes[actual]}>{classes[actual]}</th>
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
  th {
    max-width: 130px;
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
