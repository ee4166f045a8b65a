<script lang="ts">
  import type { Recheck } from '../../../src-shared/api/recheck.ts'
  import type { ResultStatus } from '../../../src-shared/api/saved.ts'
  import { countOf, formatList } from '../../../src-shared/format.ts'
  import {
    biasTable,
    byConcern,
    driftTable,
    periodTable,
    scoreTable,
  } from '../../../src-shared/present/recheck.ts'
  import { describeEarlier } from '../../../src-shared/present/saved.ts'
  import Banner from '../../lib/Banner.svelte'
  import Card from '../../lib/Card.svelte'
  import { formatMoment } from '../../lib/dates.ts'
  import { withControls } from '../../lib/remedy-controls.ts'
  import FigureTable from '../../lib/FigureTable.svelte'
  import VirtualTable from '../../lib/VirtualTable.svelte'

  let { result }: { result: Recheck & ResultStatus } = $props()
  const drift = $derived(driftTable(byConcern(result.drift)))
  const widths = [undefined, '96px', '100px', '70px', '170px', '130px', undefined]
</script>

<Card title={result.file.name} hint="{countOf(result.file.rows, 'row')}, checked {formatMoment(result.at)}">
  {#if result.stale}
    <Banner tone="warn">
      <strong>Out of date.</strong> The settings or the final choice have changed since. Add the file again to check
      them.
    </Banner>
  {:else if result.earlier}
    <Banner>{describeEarlier('this check')}</Banner>
  {/if}
  {#each result.failures as sentence, at (at)}<Banner tone="warn">{sentence}</Banner>{/each}
  <ul>
    {#each result.summary.filter((one) => !result.failures.includes(one)) as sentence, at (at)}<li>
        {sentence}
      </li>{/each}
  </ul>
  {#if result.notes.length > 0}<p class="muted small">{result.notes.map(withControls).join(' ')}</p>{/if}
  {#if result.scores.length > 0}<FigureTable label="Scores" table={scoreTable(result, true)} />{/if}
  {#if result.bias.length > 0}<FigureTable label="Bias" table={biasTable(result)} />{/if}
</Card>

{#if result.overTime}
  <Card
    title="Error over time"
    hint="The final model in periods of about equally many rows. A bias above 0 means that it predicts too high."
  >
    <FigureTable label="Error over time" table={periodTable(result.overTime, result.task)} />
  </Card>
{/if}

{#if result.selection}
  {const { kept, added, dropped } = $derived(result.selection)}
  <Card
    title="The two choices"
    hint="Columns that stand in for each other may swap places without any change in the data."
  >
    <table aria-label="The two choices">
      <tbody>
        {#each Object.entries( { 'Kept both times': kept.filter((name) => !added.includes(name)), 'Only in the frozen choice': dropped, 'Only on the new file': added } ) as [label, names] (label)}
          <tr><th scope="row" class="label">{label}</th><td>{formatList(names) || 'none'}</td></tr>
        {/each}
      </tbody>
    </table>
  </Card>
{/if}

<Card
  title="Drift"
  hint="PSI is the population stability index: moderate from 0.1 and large from 0.25, where chance does not explain it."
>
  <VirtualTable
    label="Drift"
    headings={drift.headings.map((title, at) => ({ title, width: widths[at], number: at >= 3 && at <= 5 }))}
    items={drift.rows}
  >
    {#snippet row([column, role, shift, psi, mean, gaps, categories])}
      <th scope="row" title={column}>{column}</th>
      <td class="muted">{role}</td>
      <td>
        <span class={['badge', { warn: shift === 'moderate', danger: shift === 'large' }]}>{shift}</span>
      </td>
      <td class="number">{psi}</td>
      <td class="number">{mean}</td>
      <td class="number">{gaps}</td>
      <td title={categories}>{categories}</td>
    {/snippet}
  </VirtualTable>
</Card>

<style>
  .label {
    width: 200px;
  }
</style>
