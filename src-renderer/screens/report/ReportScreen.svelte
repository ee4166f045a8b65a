<script lang="ts">
  import { describeMovedPath } from '../../../src-shared/present/final-test.ts'
  import Banner from '../../lib/Banner.svelte'
  import { go } from '../../lib/navigation.svelte.ts'
  import { getResults } from '../../lib/results.ts'
  import Screen from '../../lib/Screen.svelte'
  import Tabs from '../../lib/Tabs.svelte'
  import RecheckPanel from '../recheck/RecheckPanel.svelte'
  import CodeCard from './CodeCard.svelte'
  import DecisionLog from './DecisionLog.svelte'
  import FilesCard from './FilesCard.svelte'
  import PdfCard from './PdfCard.svelte'

  let { name }: { name: string } = $props()

  const { selection } = getResults()
  const movedPath = $derived(selection.value?.stale === false && describeMovedPath(selection.value))
  const tabs = [
    { name: 'export', title: 'Export' },
    { name: 'log', title: 'Decision log' },
    { name: 'recheck', title: 'Check on new data' },
  ] as const
  let tab = $state<(typeof tabs)[number]['name']>('export')
</script>

<Screen title="Report" lead="Hand the result to a reviewer, or take it into your own work.">
  {#if movedPath}
    <Banner tone="warn">
      {movedPath}
      {#snippet actions()}<button class="small" onclick={() => go('exclude', 'path')}>
          Go to the path
        </button>{/snippet}
    </Banner>
  {/if}
  <Tabs label="Parts of the report" {tabs} bind:selected={tab}>
    {#if tab === 'export'}
      <div class="columns">
        <div class="stack">
          <PdfCard {name} />
          <CodeCard />
        </div>
        <FilesCard {name} />
      </div>
    {:else if tab === 'log'}
      <DecisionLog />
    {:else}
      <RecheckPanel />
    {/if}
  </Tabs>
</Screen>

<style>
  .columns {
    align-items: start;
  }
</style>
