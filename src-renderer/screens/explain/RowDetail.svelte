<script lang="ts">
  import type { ExplainedRow, Explanation } from '../../../src-shared/api/cxplain.ts'
  import Banner from '../../lib/Banner.svelte'
  import Loaded from '../../lib/Loaded.svelte'
  import { query } from '../../lib/query.svelte.ts'
  import HeatMap from './HeatMap.svelte'
  import HighlightedWords from './HighlightedWords.svelte'
  import RowBars from './RowBars.svelte'

  interface Props {
    explanation: Explanation
    source: 'project' | 'applied'
    row: number
    /** Whether the model may be asked for the row's own Ω. */
    measure: boolean
  }
  let { explanation, source, row, measure }: Props = $props()
  const { layout, ensemble } = $derived(explanation)

  // Two calls, so that the explainer's answer shows at once, and even where the model cannot be run.
  const explained = query('cxplain.rows', () => ({ source, from: row, count: 1 }))
  const measured = query('cxplain.rows', () =>
    measure && ensemble ? { source, from: row, count: 1, measure } : null,
  )
  const content = query('cxplain.content', () => ({ source, row }))

  const withMeasures = (found: ExplainedRow) =>
    measured.value?.rows.find((other) => other.row === found.row) ?? found
  const widths = ({ low, high }: ExplainedRow) => low && high?.map((end, place) => end - low[place])
</script>

<Loaded query={explained}>
  {#snippet children({ rows })}
    {#if rows.length === 0}
      <p class="muted">
        Row {row} has no Ω: it is held back for the test, lacks a label or a prediction, or was not measured.
      </p>
    {:else}
      {const shown = $derived(withMeasures(rows[0]))}
      {const held = $derived(content.value?.row === shown.row ? content.value : undefined)}
      {const uncertainty = $derived(widths(shown))}
      <div class="stack">
        <h3>
          Row {shown.row}{#if held?.label}<span class="muted">&nbsp;· {held.label}</span>{/if}
        </h3>
        {#if shown.unreliable}
          <Banner tone="warn">
            The members disagree widely on this row. Do not rely on its explanation.
          </Banner>
        {/if}
        {#if shown.measured?.helped === false}
          <Banner>Masking no single feature raises the model's loss on this row, so its Ω is even.</Banner>
        {/if}
        {#if measured.error}<Banner tone="warn">Ω could not be measured. {measured.error}</Banner>{/if}
        {#if layout.kind === 'image'}
          <div class="maps">
            <HeatMap title="Image" {layout} picture={held?.picture} />
            <HeatMap title="Importance" {layout} picture={held?.picture} values={shown.value} />
            {#if uncertainty}
              <HeatMap title="Uncertainty" {layout} picture={held?.picture} values={uncertainty} hue="cool" />
            {/if}
            {#if ensemble && shown.measured?.helped}
              <HeatMap title="Measured Ω" {layout} picture={held?.picture} values={shown.measured.omega} />
            {/if}
          </div>
        {:else if held?.between}
          <HighlightedWords row={shown} between={held.between} />
        {/if}
        {#if shown.value.length > 0}<RowBars {explanation} row={shown} cells={held?.cells ?? null} />{/if}
      </div>
    {/if}
  {/snippet}
</Loaded>

<style>
  .maps {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(130px, 1fr));
    gap: 12px;
  }
</style>
