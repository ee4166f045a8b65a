<script lang="ts">
  import type { Explanation } from '../../../src-shared/api/cxplain.ts'
  import { describeTargets, explainerLabels } from '../../../src-shared/present/explanations.ts'
  import { countOf, formatCount, formatIndex, formatPercent } from '../../../src-shared/format.ts'
  import Card from '../../lib/Card.svelte'
  import Stat from '../../lib/Stat.svelte'

  let { explanation, onedit }: { explanation: Explanation; onedit: () => void } = $props()
  const { ensemble, targetRows, unhelpedRows } = $derived(explanation)
  const agreement = (value: number | null) => (value === null ? '–' : formatIndex(value))
</script>

<Card
  title={ensemble ? 'How far to trust the explainer' : 'Measured importance'}
  hint={describeTargets(explanation)}
>
  {#snippet actions()}
    <button class="small" onclick={onedit}>Change settings</button>
  {/snippet}
  <div class="fields">
    {#if ensemble}
      {const { fidelity } = $derived(ensemble)}
      <Stat
        label="Error on {countOf(fidelity.rows, 'held-out row')} (KL)"
        value={formatIndex(fidelity.kl)}
        note="One answer for all rows: {formatIndex(fidelity.constantKl)}"
      />
      <Stat
        label="Rank agreement with Ω"
        value={agreement(fidelity.rankAgreement)}
        note="One answer for all rows: {agreement(fidelity.constantRankAgreement)}"
      />
    {/if}
    <Stat
      label="Rows where no feature helps"
      value={formatPercent(unhelpedRows / targetRows)}
      note="{formatCount(unhelpedRows)} of the {formatCount(targetRows)} measured"
    />
    {#if ensemble}
      <Stat
        label="Explainer"
        value="{ensemble.members} × {explainerLabels[ensemble.explainer]}"
        note="Trained on {ensemble.device}"
      />
    {/if}
  </div>
</Card>
