<script lang="ts">
  import type { Step } from '../../../src-shared/api/selection.ts'
  import { formatEstimate, formatIndex, formatList } from '../../../src-shared/format.ts'

  let { step }: { step: Step } = $props()
  const forecast = $derived(step.predicted.sobol ?? step.predicted.shapley)
</script>

<div class="small" role="status" aria-label="Last step">
  {#if step.removed.length > 0}Removed <strong>{formatList(step.removed, 2)}</strong>.{/if}
  {#if step.reason.code === 'held'}Kept <strong>{step.reason.column}</strong>, which you had brought back.
  {:else if step.returned.length > 0}Brought back <strong>{formatList(step.returned, 2)}</strong>.{/if}
  <p class="muted">
    {#if forecast === undefined}Measured loss{:else}Foretold {formatIndex(forecast)}, measured{/if}
    {formatEstimate(step.measured)}.
  </p>
</div>

<style>
  div {
    padding: 8px 10px;
    border-radius: 8px;
    background: var(--sunken);
  }
</style>
