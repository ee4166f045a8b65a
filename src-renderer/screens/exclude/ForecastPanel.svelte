<script lang="ts">
  import type { Branch, Forecast } from '../../../src-shared/api/selection.ts'
  import { forecastChart, forecastChartHeight, stepLabel } from '../../../src-shared/charts/exclusion.ts'
  import { describeBar } from '../../../src-shared/charts/interval-bars.ts'
  import { countOf, formatIndex } from '../../../src-shared/format.ts'
  import Card from '../../lib/Card.svelte'
  import Chart from '../../lib/Chart.svelte'
  import EmptyState from '../../lib/EmptyState.svelte'
  import Pager from '../../lib/Pager.svelte'
  import Stat from '../../lib/Stat.svelte'
  import { project } from '../../lib/project.svelte.ts'

  let { branch }: { branch: Branch } = $props()

  const pageSize = 15
  let from = $state(0)
  const shown = $derived(branch.steps.slice(from, from + pageSize))
  const { sobol, shapley } = $derived(branch.forecastError)
  const stepsWith = (method: keyof Forecast) =>
    `Over ${countOf(branch.steps.filter(({ predicted }) => method in predicted).length, 'step')}`
</script>

{#if branch.steps.length === 0}
  <Card>
    <EmptyState
      title="No step has been taken yet"
      text="After each removal, this shows the loss that the indices foretold beside the loss that a refit measured."
    />
  </Card>
{:else}
  <Card
    title="Did the indices foretell the loss?"
    hint="The loss is measured by refitting in newly shuffled folds. Shapley shares out credit, so it tends to overstate what a removal costs."
  >
    {#snippet actions()}<Pager noun="steps" total={branch.steps.length} size={pageSize} bind:from />{/snippet}
    <div class="row">
      {#if sobol !== undefined}<Stat
          label="Sobol is off, on average, by"
          value={formatIndex(sobol)}
          note={stepsWith('sobol')}
        />{/if}
      {#if shapley !== undefined}<Stat
          label="Shapley is off, on average, by"
          value={formatIndex(shapley)}
          note={stepsWith('shapley')}
        />{/if}
    </div>
    <Chart
      title="Foretold and measured loss"
      description="A row for each step, in the order taken."
      option={(palette) => forecastChart(palette, shown, project.task)}
      height={forecastChartHeight(shown)}
      figures={() => ({
        headings: ['Removed', 'Sobol', 'Shapley', 'Measured'],
        rows: shown.map((step) => [
          stepLabel(step),
          ...[step.predicted.sobol, step.predicted.shapley, step.measured].map(describeBar),
        ]),
      })}
    />
  </Card>
{/if}
