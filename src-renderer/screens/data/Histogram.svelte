<script lang="ts">
  import type { ColumnProfile } from '../../../src-shared/api/data.ts'
  import { countOf } from '../../../src-shared/format.ts'

  let { column, height = 22 }: { column: ColumnProfile; height?: number } = $props()
  const tallest = $derived(
    column.histogram.reduce((most, bin) => (bin.count > most.count ? bin : most), { label: '', count: 0 }),
  )
</script>

<div
  role="img"
  aria-label={tallest.count > 0
    ? `Most often ${tallest.label}, in ${countOf(tallest.count, 'row')}`
    : 'No values'}
  class={{ ordered: column.range !== null }}
  style:height="{height}px"
>
  {#each column.histogram as { label, count }, bin (bin)}
    <span
      title="{label}: {countOf(count, 'row')}"
      class={{ filled: count > 0 }}
      style:height="{(100 * count) / tallest.count}%"
    ></span>
  {/each}
</div>

<style>
  div {
    display: flex;
    align-items: flex-end;
    gap: 1px;
    border-bottom: 1px solid var(--line-strong);
  }

  span {
    flex: 1;
    max-width: 20%;
    background: var(--muted);
    opacity: 0.75;
  }

  .ordered span {
    background: var(--accent);
  }

  .filled {
    min-height: 1px;
  }
</style>
