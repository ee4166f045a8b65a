<script lang="ts">
  import { untrack } from 'svelte'
  import type { Branch } from '../../../src-shared/api/selection.ts'
  import { stepLabel } from '../../../src-shared/charts/exclusion.ts'
  import Banner from '../../lib/Banner.svelte'
  import Dialog from '../../lib/Dialog.svelte'
  import Field from '../../lib/Field.svelte'
  import { act, isWorking } from './act.ts'
  import OrderingField from './OrderingField.svelte'

  interface Props {
    from: Branch
    takenNames: string[]
    onbranched: () => void
    onclose: () => void
  }
  let { from, takenNames, onbranched, onclose }: Props = $props()

  let name = $state('')
  let ordering = $state(untrack(() => from.ordering))
  let position = $state(untrack(() => from.position))
  const isTaken = $derived(takenNames.includes(name.trim()))

  async function create(thenRun: boolean) {
    if (!(await act('selection.branch', { name: name.trim() || undefined, ordering, position }))) return
    onclose()
    if (thenRun) await act('selection.run', { until: 'recommendation' })
    else onbranched()
  }
</script>

<Dialog title="New branch" {onclose}>
  <Field label="Name (optional)"><input bind:value={name} aria-invalid={isTaken} /></Field>
  {#if isTaken}<Banner tone="danger">A branch has this name already. Choose another.</Banner>{/if}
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
    <button disabled={isWorking() || isTaken} onclick={() => create(false)}>Go step by step</button>
    <button class="primary" disabled={isWorking() || isTaken} onclick={() => create(true)}>
      Run and compare
    </button>
  {/snippet}
</Dialog>
