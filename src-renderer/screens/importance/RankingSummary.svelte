<script lang="ts">
  import type { Ranking } from '../../../src-shared/api/importance.ts'
  import { targetCatalog } from '../../../src-shared/catalog/targets.ts'
  import {
    capitalise,
    countOf,
    formatIndex,
    formatInterval,
    formatPercent,
  } from '../../../src-shared/format.ts'
  import { estimatorCatalog } from '../../../src-shared/catalog/estimators.ts'
  import { learnerCatalog } from '../../../src-shared/catalog/learners.ts'
  import Card from '../../lib/Card.svelte'
  import Stat from '../../lib/Stat.svelte'
  import { project } from '../../lib/project.svelte.ts'

  let { ranking }: { ranking: Ranking } = $props()
  const { scores, baseline, learner, estimator } = $derived(ranking)
</script>

<Card>
  <div class="row">
    <Stat
      label="{capitalise(targetCatalog[project.task].spread)} explained"
      value={formatIndex(ranking.explained)}
      note="{formatPercent(ranking.level)} interval {formatInterval(ranking.explainedInterval)}"
    />
    <Stat label="Unexplained" value={formatIndex(ranking.unexplained)} note="Noise, or missed" />
    {#if scores}
      <Stat
        label="Accuracy"
        value={formatIndex(scores.accuracy)}
        note={baseline ? `Guessing gives ${formatIndex(baseline.accuracy)}` : undefined}
      />
      <Stat
        label="Balanced accuracy"
        value={formatIndex(scores.balancedAccuracy)}
        note="AUC {scores.auc === null ? '–' : formatIndex(scores.auc)}, log loss {formatIndex(
          scores.logLoss,
        )}"
      />
    {/if}
    <Stat
      label="Measured with"
      value={learner ? learnerCatalog[learner].label : estimatorCatalog[estimator].label}
      note="{countOf(ranking.rows, 'row')}, Shapley {ranking.shapley}"
    />
  </div>
</Card>
