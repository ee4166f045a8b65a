<script lang="ts">
  import Pin from '@lucide/svelte/icons/pin'
  import type { Branch, Candidate, Selection } from '../../../src-shared/api/selection.ts'
  import { describeBar } from '../../../src-shared/charts/interval-bars.ts'
  import Card from '../../lib/Card.svelte'
  import ColumnSearch, { matches } from '../../lib/ColumnSearch.svelte'
  import VirtualTable from '../../lib/VirtualTable.svelte'
  import { act, isWorking } from './act.ts'

  let { selection, branch }: { selection: Selection; branch: Branch } = $props()

  let search = $state('')
  const unranked = (name: string): Candidate => ({
    name,
    pinned: selection.pinned.includes(name),
    sobol: null,
    shapley: null,
    cxplain: null,
  })
  const kept = $derived(new Set(branch.kept))
  const columns = $derived(
    [
      ...(branch.suggestion?.candidates ?? branch.kept.map(unranked)),
      ...selection.columns.filter((name) => !kept.has(name)).map(unranked),
    ].filter(({ name }) => matches(name, search)),
  )
  const byCxplain = $derived(branch.ordering === 'cxplain')
  const headings = $derived([
    { title: 'Column' },
    { title: 'Loss if removed (Sobol)', width: '200px', number: true },
    { title: byCxplain ? 'Share in explanations' : 'Fair share (Shapley)', width: '200px', number: true },
    { title: 'Actions', width: '190px', number: true },
  ])
</script>

<Card title="Columns" hint="Those that are left, weakest first, then those that have gone.">
  {#snippet actions()}
    <ColumnSearch bind:search />
  {/snippet}
  <VirtualTable label="Columns" {headings} items={columns}>
    {#snippet row({ name, pinned, sobol, shapley, cxplain })}
      <th scope="row" class={{ muted: !kept.has(name) }} title={name}>{name}</th>
      {#if kept.has(name)}
        <td class="number">{describeBar(sobol ?? undefined)}</td>
        <td class="number">{describeBar((byCxplain ? cxplain : shapley) ?? undefined)}</td>
        <td class="number">
          <button
            class="quiet small"
            aria-label="Pin {name}"
            aria-pressed={pinned}
            aria-disabled={isWorking()}
            onclick={() => act('selection.pin', { column: name, pinned: !pinned })}
          >
            <Pin size={13} />
            {pinned ? 'Pinned' : 'Pin'}
          </button>
          <button
            class="quiet small"
            aria-label="Remove {name}"
            disabled={pinned || kept.size === 1}
            aria-disabled={isWorking()}
            onclick={() => act('selection.remove', { columns: [name] })}
          >
            Remove
          </button>
        </td>
      {:else}
        <td class="number muted" colspan="2">Removed</td>
        <td class="number">
          <button
            class="quiet small"
            aria-label="Bring back {name}"
            aria-disabled={isWorking()}
            onclick={() => act('selection.bringBack', { column: name })}
          >
            Bring back
          </button>
        </td>
      {/if}
    {/snippet}
  </VirtualTable>
</Card>
