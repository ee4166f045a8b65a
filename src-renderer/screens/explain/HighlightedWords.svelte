<script lang="ts">
  import { format } from 'echarts'
  import type { ExplainedRow } from '../../../src-shared/api/cxplain.ts'
  import { describeBar } from '../../../src-shared/charts/interval-bars.ts'
  import type { Palette } from '../../../src-shared/charts/palette.ts'
  import {
    wordsChart,
    wordSize,
    wordStrengths,
    type Caption,
  } from '../../../src-shared/charts/row-explanation.ts'
  import { shareAt } from '../../../src-shared/explained-rows.ts'
  import SaveChart from '../../lib/SaveChart.svelte'

  let { row, between, caption }: { row: ExplainedRow; between: string[]; caption: Caption } = $props()
  const strengths = $derived(wordStrengths(row))
  const chart = (palette: Palette) =>
    wordsChart(
      palette,
      caption,
      row,
      between,
      (text) => format.getTextRect(text, `${wordSize}px ${palette.font}`).width,
    )
</script>

<p>
  {between[0]}{#each row.words ?? [] as word, place (place)}<mark
      title={describeBar(shareAt(row, place))}
      style:--strength="{100 * strengths[place]}%"
    >
      {word}
    </mark>{between[place + 1]}{/each}
</p>
<SaveChart title="Words of row {row.row}" {chart} />

<style>
  p {
    max-height: 240px;
    overflow: auto;
    font-size: 16px;
    line-height: 1.8;
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }

  mark {
    padding: 2px 1px;
    border-radius: 3px;
    background: color-mix(in srgb, light-dark(#ff9f00, #c47400) var(--strength), transparent);
    color: inherit;
  }
</style>
