<script lang="ts">
  import { untrack } from 'svelte'
  import type { RequestOf } from '../../../src-shared/api/index.ts'
  import type { StudySummary } from '../../../src-shared/api/project.ts'
  import type { Selection } from '../../../src-shared/api/selection.ts'
  import { activeBranch, sameColumns } from '../../../src-shared/choice.ts'
  import { testOf, testWords } from '../../../src-shared/present/final-test.ts'
  import type { Setup } from '../../../src-shared/setup.ts'
  import Banner from '../../lib/Banner.svelte'
  import OrderQuestion from '../../lib/OrderQuestion.svelte'
  import { navigation } from '../../lib/navigation.svelte.ts'
  import StaleBanner from '../../lib/StaleBanner.svelte'
  import Tabs from '../../lib/Tabs.svelte'
  import { act, isWorking } from './act.ts'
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

  const test = $derived(selection.holdout?.test ?? testOf(study))
  const tabs = $derived([
    { name: 'path', title: 'Path' },
    { name: 'forecast', title: 'Foretold and measured' },
    { name: 'branches', title: 'Branches' },
    { name: 'costs', title: 'Costs' },
    { name: 'substitutes', title: 'Substitutes' },
    { name: 'stability', title: 'Stability' },
    { name: 'sealed', title: testWords[test].title },
  ] as const)
  const askedFor = untrack(() => tabs.find(({ name }) => name === navigation.tab)?.name)
  const isFinished = untrack(
    () => selection.holdout && sameColumns(selection.holdout.kept, activeBranch(selection).kept),
  )
  let tab = $state(askedFor ?? (isFinished ? 'sealed' : 'path'))
  let finishing = $state.raw<string[] | null>(null)
  let note = $state('')

  const branch = $derived(activeBranch(selection))
  const finish = (columns = branch.kept) => (finishing = columns)

  async function openTest(how: RequestOf<'selection.finish'>) {
    const columns = finishing ?? undefined
    finishing = null
    tab = 'sealed'
    if (await act('selection.finish', { ...how, columns })) note = ''
  }
</script>

<StaleBanner status={selection} action="Start again…" disabled={isWorking()} onrefresh={onrestart} />

{#if selection.stretches && !selection.stale}<OrderQuestion stretches={selection.stretches} />{/if}

{#if selection.refusal}
  <Banner tone="warn">{selection.refusal} Until then, the steps are shown in their own metric.</Banner>
{/if}

<Tabs label="Parts of the exclusion" {tabs} bind:selected={tab}>
  {#if tab === 'path'}
    <PathPanel {selection} {branch} onfinish={finish} />
  {:else if tab === 'forecast'}
    <ForecastPanel {branch} />
  {:else if tab === 'branches'}
    <BranchesPanel {selection} {onrestart} onswitched={() => (tab = 'path')} />
  {:else if tab === 'costs'}
    <CostsPanel {selection} {setup} onfinish={finish} />
  {:else if tab === 'substitutes'}
    <SubstitutesPanel {selection} />
  {:else if tab === 'stability'}
    <StabilityPanel {selection} {test} />
  {:else}
    <SealedPanel {selection} sealedRows={study.sealedRows} onfinish={finish} />
  {/if}
</Tabs>

{#if finishing}
  <FinishDialog
    columns={finishing}
    {selection}
    rows={study.sealedRows}
    bind:note
    onconfirm={openTest}
    onclose={() => (finishing = null)}
  />
{/if}
