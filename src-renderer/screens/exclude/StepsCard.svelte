<script lang="ts">
  import { spreadOf } from '../../../src-shared/catalog/targets.ts'
  import NotebookPen from '@lucide/svelte/icons/notebook-pen'
  import type { Branch } from '../../../src-shared/api/selection.ts'
  import { stepLabel, type Scale } from '../../../src-shared/charts/exclusion.ts'
  import { describeBar } from '../../../src-shared/charts/interval-bars.ts'
  import { formatCount, formatEstimate } from '../../../src-shared/format.ts'
  import { metricFormat, metricLabel } from '../../../src-shared/catalog/metrics.ts'
  import Card from '../../lib/Card.svelte'
  import VirtualTable from '../../lib/VirtualTable.svelte'
  import { act, isWorking } from './act.ts'
  import StepDialog from './StepDialog.svelte'
  import { project } from '../../lib/project.svelte.ts'

  let { branch, scale }: { branch: Branch; scale: Scale } = $props()
  let opened = $state<number | null>(null)

  const headings = $derived([
    { title: 'Step', width: '52px' },
    { title: 'Removed' },
    { title: 'Foretold by Sobol', width: '92px', number: true },
    { title: 'Foretold by Shapley', width: '92px', number: true },
    { title: 'Measured loss', width: '190px', number: true },
    { title: 'Left', width: '56px', number: true },
    { title: metricLabel(scale.metric, scale.task), width: '86px', number: true },
    { title: 'Actions', width: '164px', number: true },
  ])
</script>

<Card
  title="Steps"
  hint="Losses are shares of {spreadOf(
    project.task,
  )}; below zero is a gain. Grey steps are undone. If you take another way, they are kept as a branch."
>
  <VirtualTable
    label="Steps"
    {headings}
    items={branch.steps}
    highlighted={(step) => step === branch.steps[branch.position - 1]}
  >
    {#snippet row(step, index)}
      {const muted = $derived(index >= branch.position)}
      <td class={{ muted }}>{index + 1}</td>
      <th scope="row" class={{ muted }} title={step.why}>
        {stepLabel(step)}
        {#if index + 1 === branch.recommendation.position && !branch.recommendation.provisional}
          <span class="badge good">Stop here</span>
        {/if}
        {#if step.kind === 'screened'}<span class="badge">Screened</span>{/if}
        {#if !step.suggested}<span class="badge">Your choice</span>{/if}
        {#if step.note}<span class="note muted" title={step.note}>{step.note}</span>{/if}
      </th>
      <td class={['number', { muted }]}>{describeBar(step.predicted.sobol)}</td>
      <td class={['number', { muted }]}>{describeBar(step.predicted.shapley)}</td>
      <td class={['number', { muted }]}>{formatEstimate(step.measured)}</td>
      <td class={['number', { muted }]}>{formatCount(step.after.columns)}</td>
      <td class={['number', { muted }]}>{metricFormat(scale.metric)(step.after.score.value)}</td>
      <td class="number">
        <button class="quiet small" aria-label="Note on step {index + 1}" onclick={() => (opened = index)}>
          <NotebookPen size={13} /> Note
        </button>
        <button
          class="quiet small"
          aria-label="Go here: step {index + 1}"
          aria-disabled={isWorking() || index + 1 === branch.position}
          onclick={() => index + 1 === branch.position || act('selection.goTo', { position: index + 1 })}
        >
          Go here
        </button>
      </td>
    {/snippet}
  </VirtualTable>
</Card>

{#if opened !== null && branch.steps[opened]}
  <StepDialog index={opened} step={branch.steps[opened]} onclose={() => (opened = null)} />
{/if}

<style>
  .note {
    font-style: italic;
    font-weight: 400;
  }
</style>
