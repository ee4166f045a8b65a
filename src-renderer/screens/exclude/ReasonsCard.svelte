<script lang="ts">
  import { inReadingOrder, reasonsHint } from '../../../src-shared/present/reasons.ts'
  import Card from '../../lib/Card.svelte'
  import ColumnSearch, { matches } from '../../lib/ColumnSearch.svelte'
  import { isBusy } from '../../lib/jobs.svelte.ts'
  import Loaded from '../../lib/Loaded.svelte'
  import Pager from '../../lib/Pager.svelte'
  import { query } from '../../lib/query.svelte.ts'
  import { project } from '../../lib/project.svelte.ts'

  let { of }: { of: 'choice' | 'path' } = $props()

  const size = 15
  let search = $state('')
  let from = $state(0)
  // A run passes through every set, and none of them is worth the work.
  const isRunning = $derived(isBusy('selection.run'))
  const answer = query('reasons.list', () => (isRunning ? null : { of }))
</script>

{#if !isRunning}
  <Loaded query={answer}>
    {#snippet children(reasons)}
      {const all = $derived(reasons ? [...inReadingOrder(reasons.dropped), ...reasons.leftOut] : [])}
      {const matching = $derived(all.filter(({ column }) => matches(column, search)))}
      {#if all.length > 0}
        <Card title="Why each column went" hint={reasonsHint(project.task)}>
          {#snippet actions()}
            {#if all.length > size}<ColumnSearch bind:search label="Find a removed column" />{/if}
            <Pager noun="reasons" total={matching.length} {size} bind:from />
          {/snippet}
          <table class="fixed" aria-label="Why each column went">
            <thead><tr><th>Column</th><th>Reason</th></tr></thead>
            <tbody>
              {#each matching.slice(from, from + size) as { column, text }, at (at)}
                <tr><th scope="row" class="truncate" title={column}>{column}</th><td>{text}</td></tr>
              {/each}
            </tbody>
          </table>
        </Card>
      {/if}
    {/snippet}
  </Loaded>
{/if}

<style>
  thead th:first-child {
    width: 24%;
  }

  tbody tr {
    vertical-align: top;
  }

  td {
    overflow-wrap: anywhere;
    white-space: normal;
  }
</style>
