<script lang="ts">
  import SlidersHorizontal from '@lucide/svelte/icons/sliders-horizontal'
  import type { StudySummary } from '../../../src-shared/api/project.ts'
  import type { Setup } from '../../../src-shared/setup.ts'
  import { isClosed } from '../../../src-shared/choice.ts'
  import Banner from '../../lib/Banner.svelte'
  import Card from '../../lib/Card.svelte'
  import Loaded from '../../lib/Loaded.svelte'
  import { getResults } from '../../lib/results.ts'
  import Screen from '../../lib/Screen.svelte'
  import Beginning from './Beginning.svelte'
  import DecisionSettings from './DecisionSettings.svelte'
  import Wizard from './Wizard.svelte'

  let { setup, study }: { setup: Setup; study: StudySummary } = $props()
  const { selection } = getResults()
  let settingsOpen = $state(false)
  let restarting = $state(false)
</script>

<Screen
  title="Exclude"
  lead="Remove columns one at a time, and see what each one really costs."
  next="final-model"
  ready={Boolean(selection.value?.holdout && !selection.value.stale)}
>
  {#snippet actions()}
    {#if selection.value && !restarting}
      <button aria-expanded={settingsOpen} onclick={() => (settingsOpen = !settingsOpen)}>
        <SlidersHorizontal size={15} /> Metric and tolerance
      </button>
    {/if}
  {/snippet}

  <Loaded query={selection}>
    {#snippet children(result)}
      {#if result && !restarting}
        {#if settingsOpen}
          <Card
            title="What decides where to stop"
            hint="The steps stay as they are; the curve and the recommendation follow."
          >
            <div class="fields"><DecisionSettings {setup} {study} /></div>
          </Card>
        {/if}
        <Wizard selection={result} {setup} {study} onrestart={() => (restarting = true)} />
      {:else}
        {#if result}
          <Banner tone={isClosed(result) ? 'warn' : 'info'}>
            {isClosed(result)
              ? 'Starting again replaces these steps and their final choice. The log keeps its record of them.'
              : 'This starts a new branch, with the present pins. Your other branches stay.'}
            {#snippet actions()}<button class="small" onclick={() => (restarting = false)}>
                Go back
              </button>{/snippet}
          </Banner>
        {/if}
        <Beginning
          {setup}
          {study}
          timesOpened={result?.timesOpened ?? 0}
          onstarted={() => (restarting = false)}
        />
      {/if}
    {/snippet}
  </Loaded>
</Screen>
