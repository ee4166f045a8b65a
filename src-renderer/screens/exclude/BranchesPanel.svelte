<script lang="ts">
  import GitBranch from '@lucide/svelte/icons/git-branch'
  import type { Selection } from '../../../src-shared/api/selection.ts'
  import { branchCurves, pathPoints } from '../../../src-shared/charts/exclusion.ts'
  import { formatCount, formatList } from '../../../src-shared/format.ts'
  import { metricFormat, metricLabel } from '../../../src-shared/catalog/metrics.ts'
  import { orderingCatalog } from '../../../src-shared/catalog/orderings.ts'
  import { activeBranch, isClosed } from '../../../src-shared/choice.ts'
  import Card from '../../lib/Card.svelte'
  import Chart from '../../lib/Chart.svelte'
  import { act, isWorking } from './act.ts'
  import BranchDialog from './BranchDialog.svelte'

  interface Props {
    selection: Selection
    onswitched: () => void
    onrestart: () => void
  }
  let { selection, onswitched, onrestart }: Props = $props()

  let creating = $state(false)
  const { branches } = $derived(selection)
  const format = $derived(metricFormat(selection.metric))
  const label = $derived(metricLabel(selection.metric, selection.task))

  async function switchTo(branch: number) {
    if (await act('selection.switch', { branch })) onswitched()
  }
</script>

<Card
  title="Branches"
  hint="Try another order, or another choice from some step on, without losing this one. Each branch has its own pins."
>
  {#snippet actions()}
    <button onclick={onrestart}>Start again…</button>
    <button
      class={{ primary: branches.length === 1 }}
      disabled={isClosed(selection)}
      onclick={() => (creating = true)}
    >
      <GitBranch size={15} /> New branch…
    </button>
  {/snippet}
  <table class="fixed" aria-label="Branches">
    <thead>
      <tr>
        <th>Name</th><th>Order of removal</th><th class="recommends">Recommends</th><th class="number">
          {label} there
        </th>
        <th class="number">Actions</th>
      </tr>
    </thead>
    <tbody>
      {#each branches as branch (branch.id)}
        {const { kept, position, provisional } = $derived(branch.recommendation)}
        <tr>
          <th scope="row">
            {branch.name}
            {#if branch.pinned.length > 0}<p class="muted small">
                Pinned: {formatList(branch.pinned, 3)}
              </p>{/if}
            {#if branch.own.removed.length > 0}<p class="muted small">
                Removed by hand: {formatList(branch.own.removed, 3)}
              </p>{/if}
            {#if branch.own.held.length > 0}<p class="muted small">
                Brought back: {formatList(branch.own.held, 3)}
              </p>{/if}
          </th>
          <td>{orderingCatalog[branch.ordering].label}</td>
          <td>{formatCount(kept.length)}{provisional ? ' so far' : ''}: {formatList(kept, 5)}</td>
          <td class="number">{format(pathPoints(branch)[position].score.value)}</td>
          <td class="number">
            {#if branch.id === selection.activeBranch}
              <span class="badge accent">You are here</span>
            {:else}
              <button
                class="small"
                aria-label="Switch to {branch.name}"
                disabled={isClosed(selection)}
                aria-disabled={isWorking()}
                onclick={() => switchTo(branch.id)}
              >
                Switch
              </button>
            {/if}
          </td>
        </tr>
      {/each}
    </tbody>
  </table>
</Card>

<Card title="Side by side" hint="The better branch holds its score for longer.">
  <Chart
    title="Score of each branch"
    description="{label} by the number of columns kept, for {formatList(branches.map(({ name }) => name))}."
    option={(palette) => branchCurves(palette, branches, selection)}
    height={300}
    figures={() => ({
      headings: ['Branch', 'Columns', label],
      rows: branches.flatMap((branch) =>
        pathPoints(branch).map(({ columns, score }) => [
          branch.name,
          formatCount(columns),
          format(score.value),
        ]),
      ),
    })}
  />
</Card>

{#if creating}
  <BranchDialog
    from={activeBranch(selection)}
    takenNames={branches.map(({ name }) => name)}
    onbranched={onswitched}
    onclose={() => (creating = false)}
  />
{/if}

<style>
  th p {
    font-weight: 400;
  }

  .recommends {
    width: 36%;
  }

  th.number {
    width: 120px;
  }

  @media (width < 1060px) {
    .recommends {
      width: 26%;
    }
  }
</style>
