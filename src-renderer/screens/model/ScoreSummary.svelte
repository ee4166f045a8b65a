<script lang="ts">
  import type { ModelScore } from '../../../src-shared/api/model.ts'
  import { countOf, formatIndex } from '../../../src-shared/format.ts'
  import type { Message } from '../../../src-shared/message.ts'
  import { metricCatalog } from '../../../src-shared/catalog/metrics.ts'
  import { guessName } from '../../../src-shared/present/model.ts'
  import Banner from '../../lib/Banner.svelte'
  import { withControls } from '../../lib/remedy-controls.ts'
  import Stat from '../../lib/Stat.svelte'

  let { score, inSample, notes }: { score: ModelScore | null; inSample: boolean; notes: Message[] } = $props()
</script>

{#if score}
  {const metric = $derived(metricCatalog[score.metric].label)}
  <div class="stats">
    <Stat
      label={inSample ? `${metric}, in-sample` : metric}
      value={formatIndex(score.value)}
      note="On {countOf(score.rows, 'row')}{inSample
        ? ' that it may have been trained on'
        : ' that it never saw'}"
    />
    <Stat label="Always guessing the {guessName(score.metric)}" value={formatIndex(score.baseline)} />
  </div>
  {#each score.warnings as warning (warning)}<Banner tone="warn">{warning}</Banner>{/each}
{/if}
{#if notes.length > 0}
  <ul class="muted small">
    {#each notes as note, place (place)}<li>{withControls(note)}</li>{/each}
  </ul>
{/if}

<style>
  .stats {
    display: flex;
    flex-wrap: wrap;
    gap: 12px 32px;
  }
</style>
