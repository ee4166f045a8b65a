<script lang="ts">
  import type { ExplainedRow, Explanation } from '../../../src-shared/api/cxplain.ts'
  import { describeBar } from '../../../src-shared/charts/interval-bars.ts'
  import { rowBarsChart, type Caption } from '../../../src-shared/charts/row-explanation.ts'
  import { shortNames } from '../../../src-shared/charts/short-names.ts'
  import { featureNames, featureNoun, largest, shareAt } from '../../../src-shared/explained-rows.ts'
  import { formatChange, formatIndex, formatPercent } from '../../../src-shared/format.ts'
  import SaveChart from '../../lib/SaveChart.svelte'

  interface Props {
    explanation: Explanation
    row: ExplainedRow
    cells: string[] | null
    caption: Caption
  }
  let { explanation, row, cells, caption }: Props = $props()
  const { layout, ensemble, changeIn, level } = $derived(explanation)
  const names = $derived(featureNames(explanation, row))
  const short = $derived(shortNames(names, 26))
  const withCell = (name: string, feature: number) => (cells ? `${name} = ${cells[feature]}` : name)
  const usual = $derived(layout.kind === 'table' ? 12 : 6)
  let showAll = $state(false)
  const shown = $derived(largest(row.value, showAll ? Infinity : usual))
  const reach = $derived(Math.max(...(row.high ?? row.value)))
  const percent = (share: number) => `${(100 * share) / reach}%`
</script>

<table aria-label="Importance in row {row.row}">
  <thead>
    <tr>
      <th scope="col">{featureNoun(layout)}</th>
      <th scope="col" colspan="2">
        {ensemble ? 'Importance' : 'Measured Ω'}{row.low ? ` (${formatPercent(level)} interval)` : ''}
      </th>
      {#if row.measured}
        {#if ensemble}<th scope="col" class="number">Measured Ω</th>{/if}
        <th scope="col" class="number">Change</th>
      {/if}
    </tr>
  </thead>
  <tbody>
    {#each shown as feature (feature)}
      <tr>
        <td class="name truncate" title={withCell(names[feature], feature)}>
          {short(names[feature])}
          {#if cells}<span class="muted">{cells[feature]}</span>{/if}
        </td>
        <td class="plot">
          <div>
            <span class="bar" style:width={percent(row.value[feature])}></span>
            {#if row.low && row.high}
              <span
                class="whisker"
                style:left={percent(row.low[feature])}
                style:width={percent(row.high[feature] - row.low[feature])}
              ></span>
            {/if}
          </div>
        </td>
        <td class="number">{describeBar(shareAt(row, feature))}</td>
        {#if row.measured}
          {#if ensemble}<td class="number">{formatIndex(row.measured.omega[feature])}</td>{/if}
          <td class="number">{formatChange(row.measured.change[feature])}</td>
        {/if}
      </tr>
    {/each}
  </tbody>
</table>
<div class="row spread">
  <p class="muted small">
    {#if row.measured}Change: what the feature adds to {changeIn}, against its mask.{/if}
  </p>
  <SaveChart
    title="Importance in row {row.row}"
    chart={(palette) => rowBarsChart(palette, caption, names.map(withCell), row, shown.length)}
  >
    {#if names.length > usual && layout.kind !== 'image'}
      <button class="quiet small" onclick={() => (showAll = !showAll)}>
        {showAll ? `Show the leading ${usual}` : `Show all ${names.length}`}
      </button>
    {/if}
  </SaveChart>
</div>

<style>
  td,
  th {
    padding-block: 4px;
    white-space: nowrap;
  }

  .name {
    width: 36%;
    max-width: 0;
  }

  .plot {
    width: 24%;
  }

  .plot div {
    position: relative;
    height: 12px;
  }

  .bar,
  .whisker {
    position: absolute;
  }

  .bar {
    inset-block: 0;
    border-radius: 2px;
    background: var(--accent);
    opacity: 0.7;
  }

  .whisker {
    inset-block: 2px;
    border-inline: 1px solid var(--text);
    background: linear-gradient(var(--text), var(--text)) center / 100% 1px no-repeat;
  }
</style>
