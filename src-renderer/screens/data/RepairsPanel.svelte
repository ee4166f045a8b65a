<script lang="ts">
  import type { Profile } from '../../../src-shared/api/data.ts'
  import { describeRepair, type Repair } from '../../../src-shared/repairs.ts'
  import type { Setup } from '../../../src-shared/setup.ts'
  import { configure } from '../../lib/project.svelte.ts'
  import RemovableList from './RemovableList.svelte'
  import RepairDialog from './RepairDialog.svelte'

  let { setup, profile }: { setup: Setup; profile: Profile } = $props()
  const titles: Record<Repair['kind'], string> = {
    'missing-codes': 'Mark values as missing',
    'valid-range': 'Set a valid range',
    'row-filter': 'Filter the rows',
    'merge-classes': 'Merge classes',
  }
  let adding = $state<Repair['kind'] | null>(null)

  const columnsFor = (kind: Repair['kind']) =>
    profile.columns.filter((column) =>
      kind === 'valid-range' ? column.kind === 'number' : kind !== 'merge-classes' || column.distinct <= 200,
    )

  // Merging changes which classes there are to call positive.
  const edit = (changed: Repair, change: (repairs: Repair[]) => Repair[]) =>
    configure(({ repairs, target, positiveClass }) => ({
      repairs: change(repairs),
      positiveClass: changed.kind === 'merge-classes' && changed.column === target ? null : positiveClass,
    }))

  async function add(repair: Repair) {
    if (await edit(repair, (repairs) => [...repairs, repair])) adding = null
  }

  const remove = (repair: Repair) =>
    edit(repair, (repairs) => repairs.filter((other) => describeRepair(other) !== describeRepair(repair)))
</script>

<p class="muted small">
  Repairs apply in order, on top of the imported data, which stays as it is. The report lists each one.
</p>
<RemovableList
  label="Repairs"
  items={setup.repairs.map((repair, at) => profile.repairs[at] ?? describeRepair(repair))}
  onremove={(at) => remove(setup.repairs[at])}
/>
<div class="row">
  {#each Object.keys(titles) as Repair['kind'][] as kind (kind)}
    <button disabled={columnsFor(kind).length === 0} onclick={() => (adding = kind)}>{titles[kind]}…</button>
  {/each}
</div>
{#if adding}
  <RepairDialog
    kind={adding}
    title={titles[adding]}
    columns={columnsFor(adding)}
    first={adding === 'merge-classes' ? (setup.event ?? setup.target) : null}
    onadd={add}
    onclose={() => (adding = null)}
  />
{/if}
