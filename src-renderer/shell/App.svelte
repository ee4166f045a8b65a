<script lang="ts">
  import Dialog from '../lib/Dialog.svelte'
  import { isBusy } from '../lib/jobs.svelte.ts'
  import { showError } from '../lib/messages.svelte.ts'
  import { project } from '../lib/project.svelte.ts'
  import { theme } from '../lib/theme.svelte.ts'
  import ReadingDialog from '../screens/data/ReadingDialog.svelte'
  import { importUnread, unread } from '../screens/start/opening.svelte.ts'
  import StartScreen from '../screens/start/StartScreen.svelte'
  import { handleShortcut } from './commands.ts'
  import { connection } from './connection.svelte.ts'
  import { ignoreSecondClick } from './double-click.ts'
  import Messages from './Messages.svelte'
  import Workbench from './Workbench.svelte'

  $effect(() => {
    document.documentElement.dataset.theme = theme.dark ? 'dark' : 'light'
  })

  // A file that misses a drop zone would otherwise replace the page.
  const ignore = (event: DragEvent) => event.preventDefault()
</script>

<svelte:head>
  <title>{project.state ? `${project.state.name} – Winnow` : 'Winnow'}</title>
</svelte:head>

<svelte:window
  onclickcapture={ignoreSecondClick}
  onkeydown={handleShortcut}
  ondragover={ignore}
  ondrop={ignore}
  onunhandledrejection={({ reason }) => showError(reason)}
/>

{#if project.state}
  {#key project.state.path}
    <Workbench state={project.state} />
  {/key}
{:else}
  <StartScreen />
{/if}

{#if unread.path !== null}
  <ReadingDialog
    path={unread.path}
    action="Import"
    busy={isBusy('project.create')}
    onread={importUnread}
    onclose={() => (unread.path = null)}
  />
{/if}

<Messages />

{#if connection.lostBecause !== null}
  <Dialog title="The window has lost its engine" onclose={() => (connection.lostBecause = null)}>
    <p>{connection.lostBecause}</p>
    {#snippet actions()}
      <button class="primary" onclick={() => location.reload()}>Try again</button>
    {/snippet}
  </Dialog>
{/if}
