<script lang="ts">
  import SlidersHorizontal from '@lucide/svelte/icons/sliders-horizontal'
  import type { StudySummary } from '../../../src-shared/api/project.ts'
  import { formatList } from '../../../src-shared/format.ts'
  import { targetsOf, type Setup } from '../../../src-shared/setup.ts'
  import JobPrompt from '../../lib/JobPrompt.svelte'
  import OrderQuestion from '../../lib/OrderQuestion.svelte'
  import { isBusy, runJob } from '../../lib/jobs.svelte.ts'
  import Loaded from '../../lib/Loaded.svelte'
  import { getResults } from '../../lib/results.ts'
  import Screen from '../../lib/Screen.svelte'
  import StaleBanner from '../../lib/StaleBanner.svelte'
  import Tabs from '../../lib/Tabs.svelte'
  import CostOfRun from './CostOfRun.svelte'
  import EffectPanel from './EffectPanel.svelte'
  import InteractionPanel from './InteractionPanel.svelte'
  import MethodSettings from './MethodSettings.svelte'
  import RankingPanel from './RankingPanel.svelte'
  import RankingSummary from './RankingSummary.svelte'

  let { setup, study }: { setup: Setup; study: StudySummary } = $props()
  const { ranking } = getResults()

  const tabs = [
    { name: 'columns', title: 'Columns' },
    { name: 'pairs', title: 'Interaction and redundancy' },
    { name: 'effect', title: 'Shape of an effect' },
  ] as const
  let tab = $state<(typeof tabs)[number]['name']>('columns')
  let traced = $state<string>()
  let settingsOpen = $state(false)

  let refitEach = $state(false)

  async function compute() {
    if (await runJob('importance.compute', { refitEach })) refitEach = false
  }

  function trace(column: string) {
    traced = column
    tab = 'effect'
  }
</script>

<Screen
  title="Importance"
  lead="How much each column tells about {formatList(targetsOf(setup))}, and what would be lost without it."
  next="exclude"
  ready={ranking.value?.stale === false}
>
  {#snippet actions()}
    <button aria-expanded={settingsOpen} onclick={() => (settingsOpen = !settingsOpen)}>
      <SlidersHorizontal size={15} /> Method
    </button>
  {/snippet}

  {#if settingsOpen}<MethodSettings {setup} />{/if}

  <Loaded query={ranking}>
    {#snippet children(result)}
      {#if !result || refitEach || ((result.stale || result.earlier) && isBusy('importance.compute'))}
        <JobPrompt
          route="importance.compute"
          title="Find out which columns matter"
          text="Winnow measures what is lost when each column goes, and shares out the credit among columns that overlap. Rows that are held back for the test stay out of it."
        >
          <div class="row">
            <button class="primary" onclick={compute}>Rank the columns</button>
            {#if refitEach}<button onclick={() => (refitEach = false)}>Go back</button>{/if}
          </div>
          <CostOfRun {refitEach} />
        </JobPrompt>
      {:else}
        <StaleBanner status={result} action="Rank again" onrefresh={compute} />
        {#if result.stale}<CostOfRun />{:else if result.stretches}<OrderQuestion
            stretches={result.stretches}
          />{/if}

        <Tabs label="Views of importance" {tabs} bind:selected={tab}>
          {#if tab === 'columns'}
            <RankingSummary ranking={result} />
            <RankingPanel ranking={result} ontrace={trace} onrefit={() => (refitEach = true)} />
          {:else if tab === 'pairs'}
            <InteractionPanel variables={study.variables} />
          {:else}
            <EffectPanel ranking={result} {study} bind:column={traced} />
          {/if}
        </Tabs>
      {/if}
    {/snippet}
  </Loaded>
</Screen>
