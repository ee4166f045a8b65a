<script lang="ts">
  import { untrack } from 'svelte'
  import type { StudySummary } from '../../../src-shared/api/project.ts'
  import type { Selection } from '../../../src-shared/api/selection.ts'
  import type { Setup } from '../../../src-shared/setup.ts'
  import StaleBanner from '../../lib/StaleBanner.svelte'
  import Tabs from '../../lib/Tabs.svelte'
  import { act, isWorking } from './act.ts'
  import { activeBranch } from './branch.ts'
  import BranchesPanel from './BranchesPanel.svelte'
  import CostsPanel from './CostsPanel.svelte'
  import FinishDialog from './FinishDialog.svelte'
  import ForecastPanel from './ForecastPanel.svelte'
  import PathPanel from './PathPanel.svelte'
  import SealedPanel from './sealed/SealedPanel.svelte'
  import StabilityPanel from './StabilityPanel.svelte'
  import SubstitutesPanel from './SubstitutesPanel.svelte'

  let { selection, setup, study }: { selection: Selection; setup: Setup; study: StudySummary } = $props()

  const tabs = [
    { name: 'path', title: 'Path' },
    { name: 'forecast', title: 'Foretold and measured' },
    { name: 'branches', title: 'Branches' },
    { name: 'costs', title: 'Costs' },
    { name: 'substitutes', title: 'Substitutes' },
    { name: 'stability', title: 'Stability' },
    { name: 'sealed', title: 'Sealed test' },
  ] as const
  let tab = $state<(typeof tabs)[number]['name']>(untrack(() => (selection.holdout ? 'sealed' : 'path')))
  let finishing = $state.raw<string[] | null>(null)

  const branch = $derived(activeBranch(selection))
  const scale = $derived({ metric: selection.metric, task: study.task })
  const finish = (columns = branch.kept) => (finishing = columns)

  async function openSealedTest(note: string | null) {
    const columns = finishing ?? undefined
    finishing = null
    tab = 'sealed'
    await act('selection.finish', { columns, note })
  }

  function restart() {
    tab = 'path'
    return act('selection.start', { ordering: branch.ordering })
  }
</script>

{#if selection.stale}
  <StaleBanner action="Start again" disabled={isWorking()} onrefresh={restart} />
{/if}

<Tabs label="Parts of the exclusion" {tabs} bind:selected={tab}>
  {#if tab === 'path'}
    <PathPanel {selection} {branch} {scale} onfinish={finish} />
  {:else if tab === 'forecast'}
    <ForecastPanel {branch} />
  {:else if tab === 'branches'}
    <BranchesPanel {selection} {scale} onswitched={() => (tab = 'path')} />
  {:else if tab === 'costs'}
    <CostsPanel {selection} {scale} costs={setup.costs} onfinish={finish} />
  {:else if tab === 'substitutes'}
    <SubstitutesPanel {selection} />
  {:else if tab === 'stability'}
    <StabilityPanel {selection} task={study.task} />
  {:else}
    <SealedPanel {selection} {study} onfinish={finish} />
  {/if}
</Tabs>

{#if finishing}
  <FinishDialog
    columns={finishing}
    {selection}
    rows={study.sealedRows}
    onconfirm={openSealedTest}
    onclose={() => (finishing = null)}
  />
{/if}
