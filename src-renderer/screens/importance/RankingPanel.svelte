<script lang="ts">
  import type { Ranking } from '../../../src-shared/api/importance.ts'
  import { namesIn } from '../../../src-shared/catalog/names.ts'
  import {
    byImportance,
    importanceChart,
    importanceChartHeight,
  } from '../../../src-shared/charts/importance.ts'
  import { describeBar } from '../../../src-shared/charts/interval-bars.ts'
  import { formatCount, formatList, formatPercent } from '../../../src-shared/format.ts'
  import { shownVerdict, verdictLabels, type ShownVerdict } from '../../../src-shared/present/verdicts.ts'
  import Card from '../../lib/Card.svelte'
  import Chart from '../../lib/Chart.svelte'
  import ColumnSearch, { matches } from '../../lib/ColumnSearch.svelte'
  import Pager from '../../lib/Pager.svelte'
  import { withControls } from '../../lib/remedy-controls.ts'
  import { project } from '../../lib/project.svelte.ts'

  interface Props {
    ranking: Ranking
    ontrace: (column: string) => void
    onrefit: () => void
  }
  let { ranking, ontrace, onrefit }: Props = $props()

  const pageSize = 15
  const tones: Record<ShownVerdict, string> = {
    needed: 'accent',
    covered: 'good',
    weak: '',
    'no-signal': '',
    unclear: 'warn',
  }

  let only = $state<ShownVerdict | null>(null)
  let search = $state('')
  let from = $state(0)

  const counts = $derived(Map.groupBy(ranking.features, shownVerdict))
  const matching = $derived(
    byImportance(ranking.features).filter(
      (column) => (only === null || only === shownVerdict(column)) && matches(column.name, search),
    ),
  )
  const shown = $derived(matching.slice(from, from + pageSize))

  const figures = () => ({
    headings: ['Column', 'Sobol total', 'Shapley', 'Alone (first-order)'],
    rows: shown.map(({ name, total, shapley, firstOrder }) => [
      name,
      ...[total, shapley, firstOrder].map(describeBar),
    ]),
  })
</script>

<div class="row spread">
  <div class="row" role="group" aria-label="Show only">
    <button class="small" aria-pressed={only === null} onclick={() => (only = null)}>
      All {formatCount(ranking.features.length)}
    </button>
    {#each namesIn(verdictLabels).filter((verdict) => counts.has(verdict) || verdict === only) as verdict (verdict)}
      <button class="small" aria-pressed={only === verdict} onclick={() => ([only, from] = [verdict, 0])}>
        {verdictLabels[verdict]}: {formatCount(counts.get(verdict)?.length ?? 0)}
      </button>
    {/each}
  </div>
  {#if ranking.features.length > pageSize}
    <div class="row">
      <ColumnSearch bind:search />
      <Pager noun="columns" total={matching.length} size={pageSize} bind:from />
    </div>
  {/if}
</div>

{#if shown.length === 0}
  <p class="muted">No column matches.</p>
{:else}
  <div class="panes" style:--left="3fr" style:--right="2fr">
    <Card>
      <Chart
        title="Importance of each column"
        description="Strongest first: {formatList(
          shown.map(({ name }) => name),
          5,
        )}."
        option={(palette) => importanceChart(palette, shown, project.task)}
        {figures}
        height={importanceChartHeight(shown)}
        onpick={({ dataIndex }) => ontrace(shown[dataIndex].name)}
      />
      <ul class="muted small">
        <li>
          The blue bar is what you lose by removing that column alone.
          {#if ranking.shapley !== 'off'}
            A long orange bar beside a short blue one means that others cover for it.
          {/if}
          Whiskers are {formatPercent(ranking.level)} intervals.
        </li>
        {#each ranking.notes as note, index (index)}<li>{withControls(note)}</li>{/each}
      </ul>
      {#if ranking.features.some(({ batched }) => batched)}
        <div><button class="small" onclick={onrefit}>Measure every column singly…</button></div>
      {/if}
    </Card>
    <Card>
      <ul class="sentences plain-list divided" aria-label="Each column in plain words">
        {#each shown as { name, sentence, ...column } (name)}
          {const verdict = $derived(shownVerdict(column))}
          <li>
            <div>
              <button class="link" title="Show the shape of its effect" onclick={() => ontrace(name)}>
                <strong class="truncate">{name}</strong>
              </button>
              <span class="badge {tones[verdict]}">{verdictLabels[verdict]}</span>
            </div>
            <p class="small">{sentence}</p>
          </li>
        {/each}
      </ul>
    </Card>
  </div>
{/if}

<style>
  .sentences div {
    display: flex;
    align-items: center;
    justify-content: space-between;
    gap: 8px;
  }

  .sentences button {
    min-width: 0;
  }
</style>
