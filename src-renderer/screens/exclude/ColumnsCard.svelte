<script lang="ts">
  import Pin from '@lucide/svelte/icons/pin'
  import type { Branch, Candidate, Selection } from '../../../src-shared/api/selection.ts'
  import { totalSources } from '../../../src-shared/catalog/learners.ts'
  import { namesIn } from '../../../src-shared/catalog/names.ts'
  import { describeBar } from '../../../src-shared/charts/interval-bars.ts'
  import { describeShare, survivalHint } from '../../../src-shared/present/selection-stop.ts'
  import Card from '../../lib/Card.svelte'
  import ColumnSearch, { matches } from '../../lib/ColumnSearch.svelte'
  import VirtualTable from '../../lib/VirtualTable.svelte'
  import { act, isWorking } from './act.ts'

  let { selection, branch }: { selection: Selection; branch: Branch } = $props()

  let search = $state('')
  const unranked = (name: string): Candidate => ({
    name,
    pinned: false,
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
  const sources = $derived(
    namesIn(totalSources).filter((source) => columns.some(({ fitted }) => fitted?.[source] !== undefined)),
  )
  const survival = $derived(new Map(branch.survival?.map((one) => [one.name, one])))
  const showsSurvival = $derived(branch.survival !== null && kept.size < selection.columns.length)
  const figure = (title: string, width = '170px') => ({ title, width, number: true })
  const headings = $derived([
    { title: 'Column' },
    ...(sources.length > 0
      ? sources.map((source) => figure(`Total: ${totalSources[source].toLowerCase()}`, '150px'))
      : [figure('Loss if removed (Sobol)', '200px')]),
    figure(byCxplain ? 'Share in explanations' : 'Fair share (Shapley)', '190px'),
    ...(showsSurvival ? [figure('Kept in folds', '110px')] : []),
    figure('Actions'),
  ])
</script>

{#snippet survives(name: string)}
  {#if showsSurvival}<td class="number">{describeShare(survival.get(name) ?? { share: 0 })}</td>{/if}
{/snippet}

<Card
  title="Columns"
  hint="Those that are left, weakest first, then those that have gone.{showsSurvival
    ? ` ${survivalHint}`
    : ''}"
>
  {#snippet actions()}
    <ColumnSearch bind:search />
  {/snippet}
  <VirtualTable label="Columns" {headings} items={columns}>
    {#snippet row({ name, sobol, shapley, cxplain, fitted })}
      {const pinned = $derived(branch.pinned.includes(name))}
      <th scope="row" class={{ muted: !kept.has(name) }} title={name}>
        {name}
        {#if branch.own.held.includes(name)}<span class="badge">Brought back</span>{/if}
      </th>
      {#if kept.has(name)}
        {#each sources as source (source)}
          <td class="number">{describeBar(fitted?.[source])}</td>
        {:else}
          <td class="number">{describeBar(sobol ?? undefined)}</td>
        {/each}
        <td class="number">{describeBar((byCxplain ? cxplain : shapley) ?? undefined)}</td>
        {@render survives(name)}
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
        <td class="number muted" colspan={1 + Math.max(sources.length, 1)}>Removed</td>
        {@render survives(name)}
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
