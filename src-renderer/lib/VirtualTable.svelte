<script lang="ts" module>
  export interface Heading {
    title: string
    /** A CSS width; headings without one share what is left. */
    width?: string
    number?: boolean
  }
</script>

<script lang="ts" generics="Item">
  import type { Snippet } from 'svelte'

  interface Props {
    label: string
    headings: Heading[]
    items: readonly Item[]
    /** Every row has this height in pixels, so cells do not wrap. */
    rowHeight?: number
    maxHeight?: number
    /** Less room between cells, for a table of many controls. */
    tight?: boolean
    highlighted?: (item: Item) => boolean
    /** Renders the cells of one row. */
    row: Snippet<[Item, number]>
  }
  let { label, headings, items, rowHeight = 36, maxHeight = 420, tight, highlighted, row }: Props = $props()

  // The rows beyond the edge let the Tab key move on, which scrolls the next ones in.
  const spareRows = 6
  let scrollTop = $state(0)
  const span = $derived(Math.ceil(maxHeight / rowHeight) + 2 * spareRows)
  const first = $derived(
    Math.max(0, Math.min(Math.floor(scrollTop / rowHeight) - spareRows, items.length - span)),
  )
  const shown = $derived(items.slice(first, first + span))
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (a region that scrolls must take the keyboard) -->
<div
  role="group"
  aria-label={label}
  tabindex="0"
  style:max-height="{maxHeight}px"
  style:--least-width="calc({headings.map(({ width }) => width ?? '110px').join(' + ')})"
  style:--row-height="{rowHeight}px"
  onscroll={({ currentTarget }) => (scrollTop = currentTarget.scrollTop)}
>
  <table class={{ tight }} aria-label={label} aria-rowcount={items.length + 1}>
    <thead>
      <tr aria-rowindex="1">
        {#each headings as { title, width, number }, index (index)}
          <th scope="col" class={{ number }} style:width>{title}</th>
        {/each}
      </tr>
    </thead>
    <tbody>
      <tr aria-hidden="true" style:height="{first * rowHeight}px"></tr>
      {#each shown as item, offset (first + offset)}
        <tr class={['item', { highlighted: highlighted?.(item) }]} aria-rowindex={first + offset + 2}>
          {@render row(item, first + offset)}
        </tr>
      {/each}
      <tr aria-hidden="true" style:height="{(items.length - first - shown.length) * rowHeight}px"></tr>
    </tbody>
  </table>
</div>

<style>
  div {
    position: relative;
    overflow: auto;
    overflow-anchor: none;
    scroll-padding-top: 48px;
  }

  table {
    min-width: var(--least-width);
    border-collapse: separate;
    border-spacing: 0;
    table-layout: fixed;
  }

  .tight :global(:is(th, td)) {
    padding-inline: 5px;
  }

  thead th {
    position: sticky;
    z-index: 1;
    top: 0;
    background: var(--surface);
    white-space: normal;
  }

  .item > :global(*) {
    height: var(--row-height);
    padding-block: 0;
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }

  .highlighted {
    background: var(--accent-soft);
  }
</style>
