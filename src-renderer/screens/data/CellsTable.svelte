<script lang="ts">
  import type { Snippet } from 'svelte'
  import ScrollRegion from '../../lib/ScrollRegion.svelte'

  interface Props {
    label: string
    /** Without names the cells are shown bare, as the file has them. */
    names?: string[]
    rows: (string | null)[][]
    firstRow?: number
    /** Shown under each name. */
    control?: Snippet<[number]>
  }
  let { label, names, rows, firstRow = 0, control }: Props = $props()
</script>

<ScrollRegion {label}>
  <table aria-label={label}>
    {#if names}
      <thead>
        <tr>
          <th scope="col" class="number">Row</th>
          {#each names as name, column (column)}
            <th scope="col">
              <p title={name}>{name}</p>
              {@render control?.(column)}
            </th>
          {/each}
        </tr>
      </thead>
    {/if}
    <tbody>
      {#each rows as cells, row (row)}
        <tr>
          <th scope="row" class="number muted">{firstRow + row}</th>
          {#each cells as cell, column (column)}
            <td class={['truncate', { gap: cell === null }]} title={cell}>{cell ?? 'missing'}</td>
          {/each}
        </tr>
      {/each}
    </tbody>
  </table>
</ScrollRegion>

<style>
  th,
  td {
    max-width: 200px;
    padding-block: 4px;
    font-variant-numeric: tabular-nums;
  }

  /* A name's end often tells most, as a horizon does, so it wraps before it is cut. */
  p {
    display: -webkit-box;
    width: max-content;
    max-width: 180px;
    overflow: hidden;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 3;
    line-clamp: 3;
  }

  .number {
    width: 1%;
    font-weight: inherit;
  }

  .gap {
    color: var(--muted);
    font-style: italic;
  }
</style>
