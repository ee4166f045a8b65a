<script lang="ts">
  import type { Finding } from '../../../src-shared/api/data.ts'
  import Card from '../../lib/Card.svelte'
  import { configure } from '../../lib/project.svelte.ts'
  import { withControls } from '../../lib/remedy-controls.ts'
  import FlagBadge from './FlagBadge.svelte'

  /** `stale` while the list is fetched again: a remedy is a patch of the setup that it was made for. */
  let { findings, stale }: { findings: Finding[]; stale: boolean } = $props()
  const mostFolded = 3
  let unfolded = $state(false)
  let applying = $state(false)

  async function apply(patch: Finding['remedies'][number]['patch']) {
    applying = true
    await configure(patch)
    applying = false
  }
</script>

<Card title="Worth a look">
  {#snippet actions()}
    {#if findings.length > mostFolded}
      <button class="link small" aria-expanded={unfolded} onclick={() => (unfolded = !unfolded)}>
        {unfolded ? 'Show fewer' : `Show all ${findings.length}`}
      </button>
    {/if}
  {/snippet}
  <ul class="plain-list divided">
    {#each unfolded ? findings : findings.slice(0, mostFolded) as { kind, text, remedies } (withControls(text))}
      <li>
        <span><FlagBadge flag={kind} /></span>
        <p class="small">{withControls(text)}</p>
        <div class="row">
          {#each remedies as { label, patch } (label)}
            <button class="small" title={label} disabled={stale || applying} onclick={() => apply(patch)}>
              <span class="truncate">{label}</span>
            </button>
          {/each}
        </div>
      </li>
    {/each}
  </ul>
</Card>

<style>
  li {
    display: grid;
    grid-template-columns: 112px 1fr fit-content(340px);
    align-items: center;
    gap: 12px;
  }

  .row {
    justify-content: flex-end;
    gap: 4px;
  }

  button {
    max-width: 240px;
  }
</style>
