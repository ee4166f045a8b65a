<script lang="ts">
  import Screen from '../../lib/Screen.svelte'
  import Tabs from '../../lib/Tabs.svelte'
  import RecheckPanel from '../recheck/RecheckPanel.svelte'
  import CodeCard from './CodeCard.svelte'
  import DecisionLog from './DecisionLog.svelte'
  import FilesCard from './FilesCard.svelte'
  import PdfCard from './PdfCard.svelte'

  let { name }: { name: string } = $props()

  const tabs = [
    { name: 'export', title: 'Export' },
    { name: 'log', title: 'Decision log' },
    { name: 'recheck', title: 'Check on new data' },
  ] as const
  let tab = $state<(typeof tabs)[number]['name']>('export')
</script>

<Screen title="Report" lead="Hand the result to a reviewer, or take it into your own work.">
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
