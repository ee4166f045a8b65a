<script lang="ts">
  import type { Diagnostics, Holdout } from '../../../../src-shared/api/selection.ts'
  import {
    actualExpectedChart,
    calibrationChart,
    liftChart,
    liftPoints,
    residualChart,
    rocChart,
    sides,
  } from '../../../../src-shared/charts/diagnostics.ts'
  import { formatCount, formatIndex, formatNumber, formatPercent } from '../../../../src-shared/format.ts'
  import { describeCalibrationAt } from '../../../../src-shared/present/survival.ts'
  import Card from '../../../lib/Card.svelte'
  import Chart from '../../../lib/Chart.svelte'
  import KaplanMeierCard from './KaplanMeierCard.svelte'

  let { holdout }: { holdout: Holdout } = $props()

  const { diagnostics } = $derived(holdout)
  const { roc, calibration, residuals, lift, kaplanMeier } = $derived(diagnostics.kept)
  let wanted = $state(0)
  const curve = $derived(Math.min(wanted, roc.length - 1))

  const figures = (headings: string[], rowsOf: (side: Diagnostics) => string[][]) => () => ({
    headings: ['Model', ...headings],
    rows: sides.flatMap(({ key, name }) => rowsOf(diagnostics[key]).map((cells) => [name, ...cells])),
  })
</script>

<div class="columns">
  {#if roc.length > 0}
    <Card title="ROC curve" hint="Finding the class {roc[curve].class}. Nearer the top left is better.">
      {#snippet actions()}
        {#if roc.length > 1}
          <select class="small" aria-label="Class of the ROC curve" bind:value={wanted}>
            {#each roc as one, index (index)}<option value={index}>{one.class}</option>{/each}
          </select>
        {/if}
      {/snippet}
      <Chart
        title="ROC curve"
        description="The AUC is {formatIndex(
          diagnostics.all.roc[curve].auc,
        )} with all columns and {formatIndex(roc[curve].auc)} with the kept ones."
        option={(palette) => rocChart(palette, diagnostics, curve)}
        figures={figures(['False alarms', 'Found'], (side) =>
          side.roc[curve].points.map((point) =>
            [point.falsePositiveRate, point.truePositiveRate].map(formatPercent),
          ),
        )}
      />
    </Card>
  {/if}
  {#if kaplanMeier}<KaplanMeierCard {diagnostics} />{/if}
  {#if calibration.length > 0}
    <Card
      title="Calibration"
      hint={kaplanMeier
        ? describeCalibrationAt(kaplanMeier.horizon)
        : 'On the diagonal, a predicted chance means what it says.'}
    >
      <Chart
        title="Calibration"
        description="The predicted chance against how often it happened."
        option={(palette) => calibrationChart(palette, diagnostics)}
        figures={figures(['Predicted', 'Happened', 'Rows'], (side) =>
          side.calibration.map(({ predicted, observed, rows }) => [
            formatPercent(predicted),
            formatPercent(observed),
            formatCount(rows),
          ]),
        )}
      />
    </Card>
  {/if}
  {#if lift}
    <Card
      title="Lift"
      hint="The rows in tenths, by their predictions. A steeper line tells them apart better."
    >
      <Chart
        title="Lift"
        description="The actual mean of each tenth of the rows, against that of all."
        option={(palette) => liftChart(palette, diagnostics)}
        figures={figures(['Place', 'Lift'], (side) =>
          liftPoints(side.lift ?? []).map(([place, times]) => [formatPercent(place), formatNumber(times)]),
        )}
      />
    </Card>
    <Card
      title="Actual against expected"
      hint="The same tenths. On the diagonal, predictions are right on average."
    >
      <Chart
        title="Actual against expected"
        description="The actual mean of each tenth of the rows, against its predicted mean."
        option={(palette) => actualExpectedChart(palette, diagnostics)}
        figures={figures(['Expected', 'Actual', 'Rows'], (side) =>
          (side.lift ?? []).map(({ expected, actual, rows }) => [
            formatNumber(expected),
            formatNumber(actual),
            formatCount(rows),
          ]),
        )}
      />
    </Card>
  {/if}
  {#if residuals.length > 0}
    <Card
      title="Residuals"
      hint="An even cloud around zero is good. A bend or a funnel is something that the model misses."
    >
      <Chart
        title="Residuals"
        description="The error of each tested row against its prediction."
        option={(palette) => residualChart(palette, diagnostics)}
        figures={figures(['Actual', 'Predicted'], (side) =>
          side.residuals.map(({ actual, predicted }) => [actual, predicted].map(formatNumber)),
        )}
      />
    </Card>
  {/if}
</div>

<style>
  select {
    max-width: 160px;
  }
</style>
