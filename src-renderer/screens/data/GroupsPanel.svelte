<script lang="ts">
  import type { ProjectState } from '../../../src-shared/api/project.ts'
  import { describeMembers } from '../../../src-shared/column-groups.ts'
  import ColumnPicker from '../../lib/ColumnPicker.svelte'
  import Dialog from '../../lib/Dialog.svelte'
  import Field from '../../lib/Field.svelte'
  import { configure } from '../../lib/project.svelte.ts'
  import RemovableList from './RemovableList.svelte'

  let { project }: { project: ProjectState } = $props()
  const { setup, source } = $derived(project)
  let draft = $state<{ name: string; pattern: string; chosen: string[] } | null>(null)
  const members = $derived(draft ? [...draft.chosen, draft.pattern.trim()].filter(Boolean) : [])

  const taken = $derived(
    new Set([setup.target, ...setup.protect, ...setup.columnGroups.flatMap((group) => group.members)]),
  )

  async function add(name: string) {
    const group = { name, members }
    if (await configure(({ columnGroups }) => ({ columnGroups: [...columnGroups, group] }))) draft = null
  }

  function remove(at: number) {
    const { name } = setup.columnGroups[at]
    return configure(({ columnGroups, keep }) => ({
      columnGroups: columnGroups.filter((group) => group.name !== name),
      keep: keep.filter((kept) => kept !== name),
    }))
  }
</script>

<p class="muted small">
  Columns that come together, such as the readings of one sensor, are judged, kept and removed as one.
</p>
<RemovableList
  label="Column groups"
  items={setup.columnGroups.map((group) => `${group.name}: ${describeMembers(group.members, setup, 8)}`)}
  onremove={remove}
/>
<div class="row">
  <button onclick={() => (draft = { name: '', pattern: '', chosen: [] })}>Add a group…</button>
</div>
{#if draft}
  {const name = $derived(draft.name.trim())}
  {const isInUse = $derived(setup.columnGroups.some((group) => group.name === name))}
  <Dialog title="Add a column group" wide onclose={() => (draft = null)}>
    <div class="fields">
      <Field label="Name" hint={isInUse ? 'Another group has this name.' : undefined}>
        <input bind:value={draft.name} />
      </Field>
      <Field label="Columns named like" hint="* stands for any text, as in V1_*">
        <input bind:value={draft.pattern} />
      </Field>
    </div>
    <ColumnPicker
      label="Members"
      columns={source.columns.filter((column) => !taken.has(column))}
      bind:chosen={draft.chosen}
    />
    {#snippet actions()}
      <button onclick={() => (draft = null)}>Cancel</button>
      <button class="primary" disabled={!name || isInUse || members.length === 0} onclick={() => add(name)}>
        Add the group
      </button>
    {/snippet}
  </Dialog>
{/if}
