<script lang="ts">
  import { untrack } from 'svelte'
  import type { ProjectState } from '../../src-shared/api/project.ts'
  import { messageOf } from '../../src-shared/errors.ts'
  import EmptyState from '../lib/EmptyState.svelte'
  import { go, navigation } from '../lib/navigation.svelte.ts'
  import { rememberedStep, rememberStep } from '../lib/preferences.svelte.ts'
  import { query } from '../lib/query.svelte.ts'
  import { setResults } from '../lib/results.ts'
  import CurrentScreen from './CurrentScreen.svelte'
  import Sidebar from './Sidebar.svelte'
  import { furthestStep } from './step-status.ts'

  let { state: project }: { state: ProjectState } = $props()

  const results = setResults({
    ranking: query('importance.get', () => ({})),
    selection: query('selection.get', () => ({})),
    explanation: query('cxplain.get', () => ({})),
  })

  let resumed = $state(false)
  $effect(() => {
    if (resumed || results.ranking.loading || results.selection.loading) return
    go((project.study && rememberedStep(project.path)) ?? furthestStep(project, results))
    resumed = true
  })

  $effect(() => {
    const { step } = navigation
    if (resumed) untrack(() => rememberStep(project.path, step))
  })
</script>

{#if resumed}
  <div>
    <Sidebar state={project} />
    {#key navigation.step}
      <main tabindex="-1" {@attach (main) => main.focus()}>
        <svelte:boundary onerror={(error) => reportError(error)}>
          <CurrentScreen state={project} />
          {#snippet failed(error, reset)}
            <EmptyState title="This screen could not be shown" text="Your work is saved. {messageOf(error)}">
              <button onclick={reset}>Try again</button>
            </EmptyState>
          {/snippet}
        </svelte:boundary>
      </main>
    {/key}
  </div>
{/if}

<style>
  div {
    display: grid;
    grid-template-columns: 208px minmax(0, 1fr);
    height: calc(100vh - var(--messages-height, 0px));
  }

  main {
    position: relative;
    overflow: auto;
    scrollbar-gutter: stable;
  }
</style>
