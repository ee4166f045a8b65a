<script lang="ts">
  import type { ProjectState } from '../../../src-shared/api/project.ts'
  import { withoutRemedies } from '../../../src-shared/message.ts'
  import Banner from '../../lib/Banner.svelte'
  import { configure } from '../../lib/project.svelte.ts'
  import { withControls } from '../../lib/remedy-controls.ts'

  let { state }: { state: ProjectState } = $props()
  const { obstacle, answers } = $derived(state)
</script>

{#if answers}
  <Banner tone="warn">
    <div class="stack" role="group" aria-label="A question about the outcome">
      <p role="alert">{withoutRemedies(obstacle ?? '')}</p>
      <div class="row">
        {#each answers as { label, patch }, place (label)}
          <button class={['small', { primary: place === 0 }]} title={label} onclick={() => configure(patch)}>
            <span class="truncate">{label}</span>
          </button>
        {/each}
      </div>
    </div>
  </Banner>
{:else}
  <Banner tone="danger">{withControls(obstacle ?? '')}</Banner>
{/if}

<style>
  .stack {
    gap: 8px;
  }

  button {
    max-width: 360px;
  }
</style>
