<script lang="ts">
  import type { Selection } from '../../../src-shared/api/selection.ts'
  import { costFrontier } from '../../../src-shared/charts/exclusion.ts'
  import { countOf, formatList, formatNumber } from '../../../src-shared/format.ts'
  import { metricFormat, metricLabel } from '../../../src-shared/catalog/metrics.ts'
  import { budgetsHint, describeOwnSteps, noBudgets } from '../../../src-shared/present/selection-stop.ts'
  import type { Setup } from '../../../src-shared/setup.ts'
  import { activeBranch, isClosed } from '../../../src-shared/choice.ts'
  import Card from '../../lib/Card.svelte'
  import Chart from '../../lib/Chart.svelte'
  import { setCost } from '../../lib/costs.ts'
  import JobPrompt from '../../lib/JobPrompt.svelte'
  import NumberInput from '../../lib/NumberInput.svelte'
  import VirtualTable from '../../lib/VirtualTable.svelte'
  import { act, isWorking } from './act.ts'

  interface Props {
    selection: Selection
    setup: Setup
    onfinish: (columns: string[]) => void
  }
  let { selection, setup, onfinish }: Props = $props()

  const { budgets } = $derived(selection)
  const ownSteps = $derived(describeOwnSteps(activeBranch(selection)))
  const costOf = $derived(new Map(setup.costs.map(({ column, cost }) => [column, cost])))
  const groups = $derived(new Set(setup.columnGroups.map(({ name }) => name)))
</script>

<div class="panes" style:--left="1fr" style:--right="2fr">
  <Card
    title="Cost of each column"
    hint="In any one unit, such as money or minutes.{groups.size > 0
      ? ' A group left empty costs the sum of its columns.'
      : ''}"
  >
    <VirtualTable
      label="Cost of each column"
      headings={[{ title: 'Column' }, { title: 'Cost', width: '104px', number: true }]}
      items={selection.columns}
      maxHeight={470}
    >
      {#snippet row(column)}
        <th scope="row" title={column}>{column}</th>
        <td>
          <NumberInput
            class="small number"
            aria-label="Cost of {column}"
            value={costOf.get(column) ?? null}
            min={0}
            placeholder={groups.has(column) ? 'Sum' : 'Free'}
            onchange={(cost) => setCost(column, cost)}
            onclear={() => setCost(column, null)}
          />
        </td>
      {/snippet}
    </VirtualTable>
  </Card>

  {#if budgets?.length === 0}
    <Card title="The best score for each budget" hint={ownSteps}><p>{noBudgets}</p></Card>
  {:else if budgets}
    {const { metric } = $derived(budgets[0])}
    <Card title="The best score for each budget" hint="{budgetsHint} {ownSteps}">
      {#if budgets.length > 1}
        <Chart
          title="Score by cost"
          description="The same budgets are listed below."
          option={(palette) => costFrontier(palette, budgets, selection.task)}
          height={220}
        />
      {:else}
        <p>Paying more buys nothing beyond noise.</p>
      {/if}
      <VirtualTable
        label="Best set for each budget"
        headings={[
          { title: 'Cost', width: '76px', number: true },
          { title: metricLabel(metric, selection.task), width: '86px', number: true },
          { title: 'Columns' },
          { title: 'Actions', width: '96px', number: true },
        ]}
        items={budgets}
        maxHeight={240}
      >
        {#snippet row({ cost, score, kept })}
          <td class="number">{formatNumber(cost)}</td>
          <td class="number">{metricFormat(metric)(score.value)}</td>
          <td title={formatList(kept)}>
            {kept.length}: {kept.join(', ')}
          </td>
          <td class="number">
            <button
              class="quiet small"
              aria-label="Choose the {countOf(kept.length, 'column')} that cost {formatNumber(cost)}"
              disabled={isClosed(selection)}
              onclick={() => onfinish(kept)}
            >
              Choose…
            </button>
          </td>
        {/snippet}
      </VirtualTable>
    </Card>
  {:else}
    <JobPrompt
      route="selection.budgets"
      title="What does each budget buy?"
      text="When some columns cost something to get, such as a lab test or a paid feed, Winnow finds the best set for each budget. Give at least one column a cost."
    >
      <button
        class="primary"
        disabled={isClosed(selection) || isWorking()}
        onclick={() => act('selection.budgets', {})}
      >
        Find the best sets
      </button>
    </JobPrompt>
  {/if}
</div>
