<script lang="ts">
  import Copy from '@lucide/svelte/icons/copy'
  import Card from '../../lib/Card.svelte'
  import Loaded from '../../lib/Loaded.svelte'
  import { attempt, notify } from '../../lib/messages.svelte.ts'
  import { query } from '../../lib/query.svelte.ts'
  import { getResults } from '../../lib/results.ts'
  import Tabs from '../../lib/Tabs.svelte'

  const { selection } = getResults()
  const snippets = query('report.snippets', () => ({}))
  const languages = [
    { name: 'python', title: 'Python' },
    { name: 'r', title: 'R' },
    { name: 'sql', title: 'SQL' },
  ] as const
  let language = $state<(typeof languages)[number]['name']>('python')

  async function copy(code: string) {
    await navigator.clipboard.writeText(code)
    notify('Copied.')
  }
</script>

<Card title="The kept columns as code">
  {#snippet actions()}
    {#if snippets.value}
      {const code = $derived(snippets.value[language])}
      <button class="small" onclick={() => attempt(() => copy(code))}><Copy size={13} /> Copy</button>
    {/if}
  {/snippet}
  <Loaded query={snippets}>
    {#snippet children(code)}
      {#if code}
        <Tabs label="Language" tabs={languages} bind:selected={language}>
          <textarea readonly rows="6" aria-label="Code" value={code[language]}></textarea>
        </Tabs>
      {:else if selection.value?.stale}
        <p class="muted">Out of date. Start the exclusion again to list its columns here.</p>
      {:else}
        <p class="muted">Once you have removed a column, the rest are listed here for Python, R and SQL.</p>
      {/if}
    {/snippet}
  </Loaded>
</Card>

<style>
  textarea {
    padding: 8px 10px;
    border: none;
    background: var(--sunken);
    font: 12.5px/1.55 var(--mono);
    resize: vertical;
  }
</style>
