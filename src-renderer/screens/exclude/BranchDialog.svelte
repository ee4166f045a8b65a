<script lang="ts">
  import { untrack } from 'svelte'
  import type { Branch } from '../../../src-shared/api/selection.ts'
  import { stepLabel } from '../../../src-shared/charts/exclusion.ts'
  import Dialog from '../../lib/Dialog.svelte'
  import Field from '../../lib/Field.svelte'
  import { act, isWorking } from './act.ts'
  import OrderingField from './OrderingField.svelte'

  let { from, onbranched, onclose }: { from: Branch; onbranched: () => void; onclose: () => void } = $props()

  let name = $state('')
  let ordering = $state(untrack(() => from.ordering))
  let position = $state(untrack(() => from.position))

  async function create(thenRun: boolean) {
    const request = { name: name.trim() || undefined, ordering, position }
    onclose()
    if (!(await act('selection.branch', request))) return
    if (thenRun) await act('selection.run', { until: 'recommendation' })
    else onbranched()
  }
</script>

<Dialog title="New branch" {onclose}>
  <Field label="Name (optional)"><input bind:value={name} /></Field>
  <OrderingField bind:ordering />
  <Field label="Begin" hint="To compare two orders, begin with every column.">
    <select bind:value={position}>
      <option value={0}>With every column</option>
      {#each from.steps as step, index (index)}
        <option value={index + 1}>After step {index + 1}: {stepLabel(step)}</option>
      {/each}
    </select>
  </Field>
  {#snippet actions()}
    <button onclick={onclose}>Cancel</button>
    <button disabled={isWorking()} onclick={() => create(false)}>Go step by step</button>
    <button class="primary" disabled={isWorking()} onclick={() => create(true)}>Run and compare</button>
  {/snippet}
</Dialog>
