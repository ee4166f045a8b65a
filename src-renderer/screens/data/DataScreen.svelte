<script lang="ts">
  import type { Profile } from '../../../src-shared/api/data.ts'
  import type { StudySummary } from '../../../src-shared/api/project.ts'
  import { countOf } from '../../../src-shared/format.ts'
  import type { Reading } from '../../../src-shared/reading.ts'
  import Banner from '../../lib/Banner.svelte'
  import Card from '../../lib/Card.svelte'
  import { isBusy, runJob } from '../../lib/jobs.svelte.ts'
  import Loaded from '../../lib/Loaded.svelte'
  import { project as open } from '../../lib/project.svelte.ts'
  import { query } from '../../lib/query.svelte.ts'
  import { withControls } from '../../lib/remedy-controls.ts'
  import Screen from '../../lib/Screen.svelte'
  import Tabs from '../../lib/Tabs.svelte'
  import { openDropped } from '../start/opening.svelte.ts'
  import ColumnsPanel from './ColumnsPanel.svelte'
  import Findings from './Findings.svelte'
  import GroupsPanel from './GroupsPanel.svelte'
  import ReadingDialog from './ReadingDialog.svelte'
  import RepairsPanel from './RepairsPanel.svelte'
  import RowsPanel from './RowsPanel.svelte'
  import SplitPanel from './SplitPanel.svelte'
  import TargetCard from './TargetCard.svelte'

  const project = $derived(open.state)
  const profile = query('data.profile', () => (project ? {} : null))
  let tab = $state<'columns' | 'rows' | 'repairs' | 'groups' | 'split' | 'notes'>('columns')
  let rereading = $state(false)

  const withCount = (title: string, { length }: unknown[]) => (length > 0 ? `${title} (${length})` : title)

  /** The study's notes that no finding or repair tells already. */
  function notesBeyond(profile: Profile | undefined, study: StudySummary | null): string[] {
    if (!profile || !study) return []
    const told = [...profile.findings.map(({ text }) => withControls(text)), ...profile.repairs]
    return study.notes.map(withControls).filter((note) => !told.includes(note))
  }

  async function reread(reading: Reading) {
    if (await runJob('project.reread', { reading })) rereading = false
  }
</script>

<svelte:document ondrop={openDropped} />

{#if project}
  {const { source, setup, study } = $derived(project)}
  {const notes = $derived(notesBeyond(profile.value, study))}
  <Screen
    title="Data"
    lead="{source.name}: {countOf(source.rows, 'row')}, {countOf(source.columns.length, 'column')}."
    next={study ? 'model' : undefined}
  >
    {#snippet actions()}
      <button onclick={() => (rereading = true)}>Reading options…</button>
    {/snippet}
    <TargetCard state={project} />
    {#if source.notes.length > 0}
      <Banner>
        <ul class="plain-list small" aria-label="How the file was read">
          {#each source.notes.slice(0, 3) as note, at (at)}<li>{withControls(note)}</li>{/each}
          {#if source.notes.length > 3}
            <li>
              <button class="link" onclick={() => (tab = 'notes')}>
                {countOf(source.notes.length - 3, 'more note')}
              </button>
            </li>
          {/if}
        </ul>
      </Banner>
    {/if}
    <Loaded query={profile}>
      {#snippet children(value)}
        {#if value.findings.length > 0}<Findings findings={value.findings} stale={profile.loading} />{/if}
        <Card>
          <Tabs
            label="The data"
            tabs={[
              { name: 'columns', title: 'Columns' },
              { name: 'rows', title: 'Rows' },
              { name: 'repairs', title: withCount('Repairs', setup.repairs) },
              { name: 'groups', title: withCount('Column groups', setup.columnGroups) },
              { name: 'split', title: 'Test set and sample' },
              { name: 'notes', title: withCount('Notes', [...source.notes, ...notes]) },
            ]}
            bind:selected={tab}
          >
            {#if tab === 'columns'}
              <ColumnsPanel {project} profile={value} />
            {:else if tab === 'rows'}
              <RowsPanel {source} />
            {:else if tab === 'repairs'}
              <RepairsPanel {setup} reading={source.reading} profile={value} />
            {:else if tab === 'groups'}
              <GroupsPanel {project} />
            {:else if tab === 'split'}
              <SplitPanel {setup} study={project.study} />
            {:else}
              <ul class="small">
                {#each [...source.notes, ...notes] as note, at (at)}
                  <li>{withControls(note)}</li>
                {:else}
                  <li>Every cell was read as it stands.</li>
                {/each}
                {#if source.credit}<li>{source.credit}</li>{/if}
              </ul>
            {/if}
          </Tabs>
        </Card>
      {/snippet}
    </Loaded>
  </Screen>
  {#if rereading}
    <ReadingDialog
      initial={source.reading}
      action="Read it this way"
      busy={isBusy('project.reread')}
      onread={reread}
      onclose={() => (rereading = false)}
    />
  {/if}
{/if}
