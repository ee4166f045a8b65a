<script lang="ts">
  import type { ProjectState } from '../../src-shared/api/project.ts'
  import EmptyState from '../lib/EmptyState.svelte'
  import { go, navigation } from '../lib/navigation.svelte.ts'
  import { withControls } from '../lib/remedy-controls.ts'
  import DataScreen from '../screens/data/DataScreen.svelte'
  import ExcludeScreen from '../screens/exclude/ExcludeScreen.svelte'
  import ExplainScreen from '../screens/explain/ExplainScreen.svelte'
  import FinalModelScreen from '../screens/final-model/FinalModelScreen.svelte'
  import ImportanceScreen from '../screens/importance/ImportanceScreen.svelte'
  import ModelScreen from '../screens/model/ModelScreen.svelte'
  import ReportScreen from '../screens/report/ReportScreen.svelte'

  let { state }: { state: ProjectState } = $props()
</script>

{#if navigation.step === 'data'}
  <DataScreen />
{:else if !state.study}
  <EmptyState title="The data is not ready yet" text={withControls(state.obstacle ?? '')}>
    <button class="primary" onclick={() => go('data')}>Go to Data</button>
  </EmptyState>
{:else if navigation.step === 'model'}
  <ModelScreen />
{:else if navigation.step === 'importance'}
  <ImportanceScreen setup={state.setup} study={state.study} />
{:else if navigation.step === 'exclude'}
  <ExcludeScreen setup={state.setup} study={state.study} />
{:else if navigation.step === 'final-model'}
  <FinalModelScreen />
{:else if navigation.step === 'explain'}
  <ExplainScreen />
{:else}
  <ReportScreen name={state.name} />
{/if}
