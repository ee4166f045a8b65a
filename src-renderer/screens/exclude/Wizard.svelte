<script lang="ts">
  import { untrack } from 'svelte'
  import type { StudySummary } from '../../../src-shared/api/project.ts'
  import type { Selection } from '../../../src-shared/api/selection.ts'
  import { sameColumns } from '../../../src-shared/choice.ts'
  import type { Setup, Task } from '../../../src-shared/setup.ts'
  import { navigation } from '../../lib/navigation.svelte.ts'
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

  interface Props {
    selection: Selection
    setup: Setup
    study: StudySummary
    onrestart: () => void
  }
  let { selection, setup, study, onrestart }: Props = $props()

  const tabs = [
    { name: 'path', title: 'Path' },
    { name: 'forecast', title: 'Foretold and measured' },
    { name: 'branches', title: 'Branches' },
    { name: 'costs', title: 'Costs' },
    { name: 'substitutes', title: 'Substitutes' },
    { name: 'stability', title: 'Stability' },
    { name: 'sealed', title: 'Sealed test' },
  ] as const
  const askedFor = tabs.find(({ name }) => name === navigation.tab)?.name
  const isFinished = untrack(
    () => selection.holdout && sameColumns(selection.holdout.kept, activeBranch(selection).kept),
  )
  let tab = $state(askedFor ?? (isFinished ? 'sealed' : 'path'))
  let finishing = $state.raw<string[] | null>(null)

  const branch = $derived(activeBranch(selection))
  // Steps that are out of date may be of another task than the study's, and keep their metric's name.
  const task = $derived<Task>(selection.baseline.accuracy === null ? 'regression' : 'classification')
  const scale = $derived({ metric: selection.metric, task })
  const finish = (columns = branch.kept) => (finishing = columns)

  async function openSealedTest(note: string | null) {
    const columns = finishing ?? undefined
    finishing = null
    tab = 'sealed'
    await act('selection.finish', { columns, note })
  }
</script>

<StaleBanner status={selection} action="Start again…" disabled={isWorking()} onrefresh={onrestart} />

<Tabs label="Parts of the exclusion" {tabs} bind:selected={tab}>
  {#if tab === 'path'}
    <PathPanel {selection} {branch} {scale} onfinish={finish} />
  {:else if tab === 'forecast'}
    <ForecastPanel {branch} />
  {:else if tab === 'branches'}
    <BranchesPanel {selection} {scale} {onrestart} onswitched={() => (tab = 'path')} />
  {:else if tab === 'costs'}
    <CostsPanel {selection} {scale} {setup} onfinish={finish} />
  {:else if tab === 'substitutes'}
    <SubstitutesPanel {selection} />
  {:else if tab === 'stability'}
    <StabilityPanel {selection} {task} />
  {:else}
    <SealedPanel {selection} {task} sealedRows={study.sealedRows} onfinish={finish} />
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
