<script lang="ts">
  import FolderOpen from '@lucide/svelte/icons/folder-open'
  import icon from '../../icon.svg'
  import Card from '../../lib/Card.svelte'
  import { formatMoment } from '../../lib/dates.ts'
  import FileDrop from '../../lib/FileDrop.svelte'
  import { host } from '../../lib/host/index.ts'
  import JobProgress from '../../lib/JobProgress.svelte'
  import { activeJob, runJob } from '../../lib/jobs.svelte.ts'
  import Loaded from '../../lib/Loaded.svelte'
  import { query } from '../../lib/query.svelte.ts'
  import HelpButton from '../../shell/HelpButton.svelte'
  import ThemeButton from '../../shell/ThemeButton.svelte'
  import { chooseAndOpen, openDropped, openFile, openProject } from './opening.svelte.ts'

  const recent = query('project.recent', () => ({}))
  const examples = query('data.examples', () => ({}))
  const importing = $derived(activeJob('project.create'))
</script>

<svelte:document ondrop={openDropped} />

<main class="stack">
  <header>
    <img src={icon} alt="" width="44" height="44" />
    <div>
      <h1>Winnow</h1>
      <p class="muted">Find out which columns your model can do without. Your data stays on this computer.</p>
    </div>
    <span><HelpButton /><ThemeButton /></span>
  </header>

  {#if importing}
    <Card><div class="importing"><JobProgress job={importing} /></div></Card>
  {:else}
    <FileDrop
      kind="table"
      title="Drop a table here to begin"
      hint="CSV, Excel or Parquet, with a row for each case. Winnow works on its own copy."
      onpath={openFile}
    >
      <button onclick={() => chooseAndOpen('folder')}>A folder of images…</button>
    </FileDrop>
  {/if}

  <div class="columns">
    <Card title="Recent projects">
      {#snippet actions()}
        {#if host.kind === 'electron'}
          <button class="small" onclick={() => chooseAndOpen('project')}>
            <FolderOpen size={14} /> Open…
          </button>
        {/if}
      {/snippet}
      <Loaded query={recent}>
        {#snippet children(projects)}
          <ul class="plain-list">
            {#each projects as { path, name, modifiedAt } (path)}
              <li>
                <button class="entry" title={path} onclick={() => openProject(path)}>
                  <strong class="truncate">{name}</strong>
                  <span class="muted small">{formatMoment(modifiedAt)}</span>
                </button>
              </li>
            {:else}
              <li class="none muted">None yet. A project is saved as you work.</li>
            {/each}
          </ul>
        {/snippet}
      </Loaded>
    </Card>

    <Card title="Or try an example">
      <Loaded query={examples}>
        {#snippet children(list)}
          <ul class="plain-list">
            {#each list as { id, title, description } (id)}
              <li>
                <button class="entry" onclick={() => runJob('project.create', { from: { example: id } })}>
                  <strong>{title}</strong>
                  <span class="muted small">{description}</span>
                </button>
              </li>
            {/each}
          </ul>
        {/snippet}
      </Loaded>
    </Card>
  </div>
</main>

<style>
  main {
    max-width: 1000px;
    margin-inline: auto;
    padding: max(24px, 9vh) 24px 24px;
  }

  header {
    display: grid;
    grid-template-columns: auto 1fr auto;
    gap: 14px;
    align-items: center;
    margin-bottom: 6px;
  }

  .importing {
    padding: 42px 25%;
  }

  ul {
    max-height: 390px;
    margin: -4px -10px -6px;
    padding: 2px;
    overflow: auto;
  }

  .entry {
    flex-direction: column;
    align-items: stretch;
    gap: 0;
    width: 100%;
    padding: 7px 8px;
    border: none;
    outline-offset: 0;
    font-weight: 400;
    text-align: left;
  }

  .entry strong {
    color: var(--accent);
  }

  .none {
    padding: 7px 8px;
  }
</style>
