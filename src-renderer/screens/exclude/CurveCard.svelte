<script lang="ts">
  import FastForward from '@lucide/svelte/icons/fast-forward'
  import Flag from '@lucide/svelte/icons/flag'
  import ZoomIn from '@lucide/svelte/icons/zoom-in'
  import type { Branch, Selection } from '../../../src-shared/api/selection.ts'
  import { pathPoints, scoreCurve } from '../../../src-shared/charts/exclusion.ts'
  import {
    countOf,
    formatCount,
    formatEstimate,
    formatIndex,
    formatInterval,
  } from '../../../src-shared/format.ts'
  import { metricFormat, metricLabel } from '../../../src-shared/catalog/metrics.ts'
  import { namesIn } from '../../../src-shared/catalog/names.ts'
  import { stopCatalog } from '../../../src-shared/catalog/stops.ts'
  import { targetCatalog } from '../../../src-shared/catalog/targets.ts'
  import { describeCurve } from '../../../src-shared/present/selection-stop.ts'
  import type { StopName } from '../../../src-shared/setup.ts'
  import Banner from '../../lib/Banner.svelte'
  import Card from '../../lib/Card.svelte'
  import Chart from '../../lib/Chart.svelte'
  import { configure } from '../../lib/project.svelte.ts'
  import { act, isWorking } from './act.ts'

  let { selection, branch, onfinish }: { selection: Selection; branch: Branch; onfinish: () => void } =
    $props()

  const { recommendation, position } = $derived(branch)
  const points = $derived(pathPoints(branch))
  const format = $derived(metricFormat(selection.metric))
  const label = $derived(metricLabel(selection.metric, selection.task))
  const atStop = $derived(!recommendation.provisional && position === recommendation.position)
  const tone = $derived(
    recommendation.provisional ? 'info' : recommendation.verdict === 'clear' ? 'good' : 'warn',
  )

  const otherStops = $derived(
    namesIn(stopCatalog).flatMap((name) => {
      const stop = selection.tolerance === null ? recommendation.stops?.[name] : undefined
      return stop && stop.position !== position ? [[name, stop] as const] : []
    }),
  )

  async function takeStop(stop: StopName, position: number) {
    if (!isWorking() && (await configure({ stop }))) await act('selection.goTo', { position })
  }

  const yardstick = $derived.by(() => {
    const { baseline } = selection
    const { accuracy } = points[position]
    // Few have met the Brier skill score, and everyone knows accuracy.
    return selection.metric === targetCatalog[selection.task].skillMetric &&
      accuracy !== null &&
      baseline.accuracy !== null
      ? `Accuracy ${formatIndex(accuracy)}; guessing ${formatIndex(baseline.accuracy)}.`
      : `Guessing scores ${format(baseline.score)}.`
  })

  // The last columns cost so much that they flatten the part of the curve where the choice is made.
  let zoomed = $state(false)
  const zoomEnd = $derived(Math.max(position, recommendation.position) + 2)
  const canZoom = $derived(zoomEnd < branch.steps.length)

  function figures() {
    const { baseline } = selection
    const accuracies = ({ accuracy, standardisedAccuracy }: Omit<typeof baseline, 'score'>) =>
      [accuracy, standardisedAccuracy].filter((value) => value !== null).map(formatIndex)
    return {
      headings: [
        'Columns',
        label,
        'Noise band',
        ...(baseline.accuracy === null ? [] : ['Accuracy', 'Standardised']),
      ],
      rows: [
        ...points.map((point) => [
          formatCount(point.columns),
          format(point.score.value),
          formatInterval(point.score, format),
          ...accuracies(point),
        ]),
        ['Guessing', format(baseline.score), '', ...accuracies(baseline)],
      ],
    }
  }
</script>

<Card
  title="{label} {format(points[position].score.value)}, from {format(
    branch.start.score.value,
  )} with every column"
  hint="{yardstick} {describeCurve(branch)}"
>
  <Chart
    title="Score along the path"
    description="With {countOf(branch.kept.length, 'column')} it is {formatEstimate(
      points[position].score,
      format,
    )}."
    option={(palette) => scoreCurve(palette, branch, selection, zoomed && canZoom ? zoomEnd : undefined)}
    {figures}
    height={270}
  >
    {#snippet tools()}
      {#if canZoom}
        <button class="quiet small" aria-pressed={zoomed} onclick={() => (zoomed = !zoomed)}>
          <ZoomIn size={13} /> Zoom in on the stop
        </button>
      {/if}
    {/snippet}
  </Chart>
  <Banner {tone}>
    <span class="small">
      {#if recommendation.provisional}<strong>Not final.</strong>{/if}
      {recommendation.text}
    </span>
  </Banner>
  <div class="row">
    {#if recommendation.provisional}
      <button aria-disabled={isWorking()} onclick={() => act('selection.run', { until: 'recommendation' })}>
        <FastForward size={15} /> Run to the recommendation
      </button>
    {:else if atStop}
      {#each otherStops as [name, stop] (name)}
        <button aria-disabled={isWorking()} onclick={() => takeStop(name, stop.position)}>
          Take the {name} stop: {countOf(stop.columns, 'column')}
        </button>
      {/each}
    {:else}
      <button
        class={{ primary: position > recommendation.position }}
        aria-disabled={isWorking()}
        onclick={() => act('selection.goTo', { position: recommendation.position })}
      >
        Go to the recommended stop
      </button>
    {/if}
    <button class={{ primary: atStop }} aria-disabled={isWorking()} onclick={() => isWorking() || onfinish()}>
      <Flag size={14} /> Finish with {countOf(branch.kept.length, 'column')}…
    </button>
  </div>
</Card>

<style>
  .row {
    justify-content: end;
  }
</style>
