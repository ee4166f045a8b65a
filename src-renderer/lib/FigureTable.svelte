<script lang="ts">
  import type { Snippet } from 'svelte'
  import type { TextTable } from '../../src-shared/present/tables.ts'
  import ScrollRegion from './ScrollRegion.svelte'

  /** `badge` follows the name of the row at that place. */
  let { label, table, badge }: { label: string; table: TextTable; badge?: Snippet<[number]> } = $props()
</script>

<ScrollRegion {label}>
  <table class="estimates" aria-label={label}>
    <thead>
      <tr>
        {#each table.headings as heading, at (at)}<th scope="col" class={{ number: at > 0 }}>
            {heading}
          </th>{/each}
      </tr>
    </thead>
    <tbody>
      {#each table.rows as [name, ...cells], row (row)}
        <tr>
          <th scope="row">{name} {@render badge?.(row)}</th>
          {#each cells as cell, at (at)}<td class="number">{cell}</td>{/each}
        </tr>
      {/each}
    </tbody>
  </table>
</ScrollRegion>
