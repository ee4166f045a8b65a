<script lang="ts">
  import type { ExplainedRow } from '../../../src-shared/api/cxplain.ts'
  import { describeBar } from '../../../src-shared/charts/interval-bars.ts'
  import { shareAt } from '../../../src-shared/explained-rows.ts'

  let { row, between }: { row: ExplainedRow; between: string[] } = $props()
  const most = $derived(Math.max(0, ...row.value))
</script>

<p>
  {between[0]}{#each row.words ?? [] as word, place (place)}<mark
      title={describeBar(shareAt(row, place))}
      style:--strength="{65 * Math.sqrt(row.value[place] / most)}%"
    >
      {word}
    </mark>{between[place + 1]}{/each}
</p>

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
