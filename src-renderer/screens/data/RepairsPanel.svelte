<script lang="ts">
  import type { Profile } from '../../../src-shared/api/data.ts'
  import type { Reading } from '../../../src-shared/reading.ts'
  import { describeRepair, type Repair } from '../../../src-shared/repairs.ts'
  import type { Setup } from '../../../src-shared/setup.ts'
  import { configure } from '../../lib/project.svelte.ts'
  import RemovableList from './RemovableList.svelte'
  import RepairDialog from './RepairDialog.svelte'

  let { setup, reading, profile }: { setup: Setup; reading: Reading; profile: Profile } = $props()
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

  async function add(repair: Repair) {
    if (await configure(({ repairs }) => ({ repairs: [...repairs, repair] }))) adding = null
  }

  /** An earlier removal that is still on its way may have moved it up. */
  function remove(at: number) {
    const text = describeRepair(setup.repairs[at])
    return configure(({ repairs }) => {
      const now = repairs.findLastIndex((repair, place) => place <= at && describeRepair(repair) === text)
      return { repairs: repairs.filter((_, place) => place !== now) }
    })
  }
</script>

<p class="muted small">
  Repairs apply in order, on top of the imported data, which stays as it is. The report lists each one.
</p>
<RemovableList
  label="Repairs"
  items={setup.repairs.map((repair, at) => profile.repairs[at] ?? describeRepair(repair))}
  onremove={remove}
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
    {reading}
    first={adding === 'merge-classes' ? (setup.event ?? setup.target) : null}
    onadd={add}
    onclose={() => (adding = null)}
  />
{/if}
