<script lang="ts">
  import type { ExplainedRow, Explanation, RowSource } from '../../../src-shared/api/cxplain.ts'
  import type { BlockMap, Caption } from '../../../src-shared/charts/row-explanation.ts'
  import { describePrediction } from '../../../src-shared/present/explanations.ts'
  import Banner from '../../lib/Banner.svelte'
  import Loaded from '../../lib/Loaded.svelte'
  import { query } from '../../lib/query.svelte.ts'
  import HeatMaps from './HeatMaps.svelte'
  import HighlightedWords from './HighlightedWords.svelte'
  import RowBars from './RowBars.svelte'

  interface Props {
    explanation: Explanation
    source: RowSource
    fileName: string
    row: number
    /** Whether the model may be asked for the row's prediction and its own Ω. */
    measure: boolean
  }
  let { explanation, source, fileName, row, measure }: Props = $props()
  const { layout, ensemble } = $derived(explanation)

  // Two calls, so that the explainer's answer shows at once, and even where the model cannot be run.
  const explained = query('cxplain.rows', () => ({ ...source, from: row, count: 1 }))
  const measured = query('cxplain.rows', () =>
    measure && ensemble ? { ...source, from: row, count: 1, measure } : null,
  )
  const content = query('cxplain.content', () => ({ ...source, row }))

  function mapsOf({ value, low, high, measured }: ExplainedRow): BlockMap[] {
    const maps: BlockMap[] = [
      { title: 'Image', values: [], hue: 'warm' },
      { title: 'Importance', values: value, hue: 'warm' },
    ]
    if (low && high)
      maps.push({ title: 'Uncertainty', values: high.map((end, at) => end - low[at]), hue: 'cool' })
    if (ensemble && measured?.helped) maps.push({ title: 'Measured Ω', values: measured.omega, hue: 'warm' })
    return maps
  }
</script>

<Loaded query={explained}>
  {#snippet children({ rows })}
    {#if rows.length === 0}
      <p class="muted">
        Row {row} has no Ω: it is held back for the test, lacks a label or a prediction, or was not measured.
      </p>
    {:else}
      {const shown = $derived(measured.value?.rows[0] ?? rows[0])}
      {const held = $derived(content.value)}
      {const prediction = $derived(shown.predicted && describePrediction(explanation, shown.predicted))}
      {const caption: Caption = $derived([
        `Row ${row} of ${fileName}, by ${explanation.model}`,
        prediction ?? '',
      ])}
      <div class="stack">
        <div>
          <h3>
            Row {row}{#if held?.label}<span class="muted">&nbsp;· {held.label}</span>{/if}
          </h3>
          <p>{prediction ?? (measured.loading ? 'Asking the model…' : '')}</p>
        </div>
        {#if shown.unreliable}
          <Banner tone="warn">
            The members disagree widely on this row. Do not rely on its explanation.
          </Banner>
        {/if}
        {#if shown.measured?.helped === false}
          <Banner>Masking no single feature raises the model's loss on this row, so its Ω is even.</Banner>
        {/if}
        {#if measured.error}<Banner tone="warn">The model could not be asked. {measured.error}</Banner>{/if}
        {#if layout.kind === 'image'}
          <HeatMaps
            title="Heat maps of row {row}"
            {caption}
            {layout}
            maps={mapsOf(shown)}
            picture={held?.picture}
          />
        {:else if held?.between}
          <HighlightedWords row={shown} between={held.between} {caption} />
        {/if}
        {#if shown.value.length > 0}<RowBars
            {explanation}
            row={shown}
            cells={held?.cells ?? null}
            {caption}
          />{/if}
      </div>
    {/if}
  {/snippet}
</Loaded>
