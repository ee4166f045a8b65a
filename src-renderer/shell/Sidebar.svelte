<script lang="ts">
  import Check from '@lucide/svelte/icons/check'
  import type { ProjectState } from '../../src-shared/api/project.ts'
  import { countOf } from '../../src-shared/format.ts'
  import icon from '../icon.svg'
  import JobProgress from '../lib/JobProgress.svelte'
  import { jobs } from '../lib/jobs.svelte.ts'
  import { go, navigation, steps } from '../lib/navigation.svelte.ts'
  import { getResults } from '../lib/results.ts'
  import { commandKey, runCommand } from './commands.ts'
  import HelpButton from './HelpButton.svelte'
  import { stepStatuses } from './step-status.ts'
  import ThemeButton from './ThemeButton.svelte'

  let { state }: { state: ProjectState } = $props()
  const results = getResults()
  const statuses = $derived(stepStatuses(state, results))
</script>

<aside class="stack">
  <header>
    <img src={icon} alt="Winnow" width="28" height="28" />
    <strong class="truncate" title={state.path}>{state.name}</strong>
    <span class="muted">{countOf(state.source.rows, 'row')}</span>
  </header>

  <nav aria-label="Steps">
    <ol class="plain-list">
      {#each steps as { name, title }, index (name)}
        {const status = $derived(statuses[name])}
        <li>
          <button
            class={status.state}
            aria-current={navigation.step === name ? 'step' : undefined}
            title="{commandKey}+{index + 1}"
            onclick={() => go(name)}
          >
            <span class="mark" aria-hidden="true">
              {#if status.state === 'done'}<Check size={13} strokeWidth={3} />{:else}{index + 1}{/if}
            </span>
            <strong>{title}</strong>
            <span class="status truncate">{status.text}</span>
          </button>
        </li>
      {/each}
    </ol>
  </nav>

  <section aria-label="Jobs" class="stack tight">
    {#each jobs.list as job (job.id)}
      <div class="job"><JobProgress {job} /></div>
    {/each}
  </section>

  <footer>
    <button class="quiet" title="Everything is saved as you go" onclick={() => runCommand('close')}>
      Close project
    </button>
    <HelpButton />
    <ThemeButton />
  </footer>
</aside>

<style>
  aside {
    gap: 12px;
    padding: 20px 10px 10px;
    overflow: hidden auto;
    border-right: 1px solid var(--line);
    background: var(--surface);
  }

  header,
  nav button {
    display: grid;
    grid-template-columns: 28px minmax(0, 1fr);
    gap: 0 10px;
    align-items: center;
    padding: 8px;
    line-height: 1.35;
  }

  header span,
  .status {
    font-size: 12px;
    font-weight: 400;
  }

  img,
  .mark {
    grid-row: span 2;
    justify-self: center;
  }

  nav button {
    width: 100%;
    margin-bottom: 2px;
    border: none;
    border-radius: 8px;
    text-align: left;
  }

  nav button[aria-current]:enabled {
    background: var(--accent-soft);
    color: var(--accent);
  }

  .mark {
    display: grid;
    place-items: center;
    width: 24px;
    height: 24px;
    border-radius: 50%;
    background: var(--sunken);
    color: var(--muted);
    font-size: 12px;
  }

  .status {
    color: var(--muted);
  }

  .done .mark {
    background: var(--good-soft);
    color: var(--good);
  }

  .stale .status {
    color: var(--warn);
  }

  [aria-current] .mark {
    background: var(--accent);
    color: var(--on-accent);
  }

  section {
    margin-top: auto;
  }

  footer {
    display: grid;
    grid-template-columns: 1fr auto auto;
    justify-items: start;
  }

  .job {
    padding: 8px 10px;
    border: 1px solid var(--line);
    border-radius: 8px;
  }

  /* A narrow column has no room for the stage beside the time. */
  .job :global(.muted) {
    flex-wrap: wrap;
    row-gap: 0;
  }
</style>
