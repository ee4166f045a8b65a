import type { LineSeriesOption, ScatterSeriesOption } from 'echarts'
import type { Branch, Budgets, PathPoint, Step } from '../api/selection.ts'
import type { Estimate } from '../estimate.ts'
import { countOf, formatEstimate, formatList, formatNumber } from '../format.ts'
import { lowerIsBetter, metricFormat, metricLabel } from '../catalog/metrics.ts'
import { spreadOf } from '../catalog/targets.ts'
import { stopCatalog } from '../catalog/stops.ts'
import type { MetricName, StopName, Task } from '../setup.ts'
import { intervalBars, intervalBarsHeight } from './interval-bars.ts'
import type { Palette } from './palette.ts'
import { band, baseOption, categoryAxis, legend, tooltip, valueAxis, type ChartOption } from './parts.ts'

export interface Scale {
  metric: MetricName
  task: Task
}

export const pathPoints = ({ start, steps }: Branch): PathPoint[] => [
  start,
  ...steps.map(({ after }) => after),
]

/** The columns that a step moved: `ash`, `ash and slag`, `+ water`, `480 columns`. */
export function stepLabel({ removed, returned, reason }: Step): string {
  if (reason.code === 'held') return `${reason.column} stays`
  const name = (columns: string[]) =>
    columns.length > 3 ? countOf(columns.length, 'column') : formatList(columns)
  return [removed.length > 0 && name(removed), returned.length > 0 && `+ ${name(returned)}`]
    .filter(Boolean)
    .join(' ')
}

const scoreAxis = (palette: Palette, { metric, task }: Scale) => ({
  ...valueAxis(palette, metricLabel(metric, task)),
  scale: true,
})

/** Keeps 2% of the score in view, or the first step's loss of 0.001 would be drawn as a cliff. */
const leastRange = ({ value }: Estimate): ScatterSeriesOption => ({
  type: 'scatter',
  silent: true,
  symbol: 'none',
  data: [[0, 0.98 * value]],
})

const atMostPerfect = (score: Estimate): Estimate => ({ ...score, high: Math.min(score.high, 1) })

const countAxis = (palette: Palette, counts: (number | '')[]) => ({
  ...categoryAxis(palette, counts.map(String), 'Columns kept'),
  axisLine: { onZero: false, lineStyle: { color: palette.neutral } },
})

/** The score after each step with its noise band and the recommended stop. Undone steps are dashed. */
export function scoreCurve(palette: Palette, branch: Branch, scale: Scale, lastStep = Infinity): ChartOption {
  const [blue, orange, green] = palette.series
  const points = pathPoints(branch).slice(0, lastStep + 1)
  const { position, recommendation } = branch
  const scores = points.map(({ score }) => score)
  const counts = points.map(({ columns }) => columns)
  // While the path is being walked, the axis leaves room for the next steps. Screening takes strides of its own.
  const last = counts[counts.length - 1]
  const ahead = Array.from(
    { length: recommendation.provisional && lastStep === Infinity ? Math.min(last - 1, 12) : 0 },
    (_, index) => (branch.suggestion?.kind === 'screened' ? '' : last - 1 - index),
  )
  const curve = (from: number, to: number) =>
    ({
      type: 'line',
      color: blue,
      symbolSize: points.length > 40 ? 4 : 7,
      showAllSymbol: true,
      data: scores.map(({ value }, index) => (index >= from && index <= to ? value : null)),
    }) satisfies LineSeriesOption
  const stop = recommendation.provisional ? 'Stop so far' : 'Recommended stop'
  const [name, other] =
    Object.entries(recommendation.stops ?? {}).find(([, one]) => one.position !== recommendation.position) ??
    []
  const otherStop = name && !recommendation.provisional ? [`${stopCatalog[name as StopName].label} stop`] : []
  const marker = (at?: number) => ({
    type: 'scatter' as const,
    z: 4,
    data: scores.map(({ value }, index) => (index === at ? value : '-')),
  })
  return {
    ...baseOption(palette),
    legend: legend(palette, ['Score', 'Noise band', stop, ...otherStop]),
    tooltip: tooltip(
      palette,
      ({ dataIndex }) =>
        dataIndex >= points.length
          ? ['Not measured yet']
          : [
              countOf(counts[dataIndex], 'column'),
              dataIndex === 0 ? 'The start' : `Step ${dataIndex}: ${stepLabel(branch.steps[dataIndex - 1])}`,
              `${metricLabel(scale.metric, scale.task)} ${formatEstimate(scores[dataIndex], metricFormat(scale.metric))}`,
            ],
      'axis',
    ),
    xAxis: countAxis(palette, [...counts, ...ahead]),
    yAxis: scoreAxis(palette, scale),
    series: [
      { ...curve(0, position), name: 'Score', symbol: 'circle', z: 3 },
      {
        ...curve(position, points.length),
        lineStyle: { type: 'dashed', width: 1.5 },
        itemStyle: { opacity: 0.7 },
      },
      band('Noise band', blue, lowerIsBetter(scale.metric) ? scores : scores.map(atMostPerfect)),
      leastRange(scores[0]),
      ...otherStop.map((label) => ({
        ...marker(other?.position),
        name: label,
        symbol: 'triangle',
        symbolSize: 13,
        itemStyle: { color: orange, opacity: 1 },
      })),
      {
        ...marker(recommendation.position),
        name: stop,
        symbol: 'diamond',
        symbolSize: 15,
        itemStyle: { color: green, opacity: 1 },
        markLine: {
          silent: true,
          symbol: 'none',
          label: { show: false },
          lineStyle: { color: green, type: 'dashed' },
          data: [{ xAxis: recommendation.position }],
        },
      },
    ],
  }
}

const symbols = ['circle', 'rect', 'triangle', 'diamond', 'roundRect']

/** Every branch's score by number of columns; where a branch meets a number twice, its later score. */
export function branchCurves(palette: Palette, branches: Branch[], scale: Scale): ChartOption {
  const counts = [...new Set(branches.flatMap(pathPoints).map(({ columns }) => columns))].sort(
    (a, b) => b - a,
  )
  const scores = branches.map(
    (branch) => new Map(pathPoints(branch).map(({ columns, score }) => [columns, score.value])),
  )
  return {
    ...baseOption(palette),
    legend: {
      ...legend(
        palette,
        branches.map(({ name }) => name),
      ),
      type: 'scroll',
    },
    tooltip: tooltip(
      palette,
      ({ dataIndex }) => [
        countOf(counts[dataIndex], 'column'),
        ...branches.flatMap(({ name }, index) => {
          const score = scores[index].get(counts[dataIndex])
          return score === undefined ? [] : [`${name}: ${metricFormat(scale.metric)(score)}`]
        }),
      ],
      'axis',
    ),
    xAxis: countAxis(palette, counts),
    yAxis: scoreAxis(palette, scale),
    series: branches.map(({ name }, index) => ({
      type: 'line',
      name,
      connectNulls: true,
      symbol: symbols[index % symbols.length],
      symbolSize: 7,
      data: counts.map((count) => scores[index].get(count) ?? null),
    })),
  }
}

function forecastSeries(steps: Step[]) {
  const sobol = { name: 'Foretold by Sobol', hue: 0, values: steps.map(({ predicted }) => predicted.sobol) }
  const shapley = {
    name: 'Foretold by Shapley',
    hue: 1,
    values: steps.map(({ predicted }) => predicted.shapley),
  }
  const measured = { name: 'Measured', hue: 2, values: steps.map(({ measured }) => measured) }
  return [sobol, shapley, measured].filter(({ values }) => values.some((value) => value !== undefined))
}

export const forecastChartHeight = (steps: Step[]): number =>
  intervalBarsHeight(steps.length, forecastSeries(steps).length)

/** Foretold against measured loss, a row for each step. */
export const forecastChart = (palette: Palette, steps: Step[], task: Task): ChartOption =>
  intervalBars(
    palette,
    steps.map(stepLabel),
    forecastSeries(steps).map((series) => ({ ...series, color: palette.series[series.hue] })),
    `Loss, as a share of ${spreadOf(task)}`,
  )

/** The best score that each budget buys. */
export function costFrontier(palette: Palette, budgets: Budgets, task: Task): ChartOption {
  const scale = { metric: budgets[0].metric, task }
  const base = baseOption(palette)
  return {
    ...base,
    grid: { ...base.grid, top: 12 },
    tooltip: tooltip(palette, ({ dataIndex }) => {
      const { cost, kept, score } = budgets[dataIndex]
      return [
        `Cost ${formatNumber(cost)}`,
        `${metricLabel(scale.metric, scale.task)} ${formatEstimate(score, metricFormat(scale.metric))}`,
        formatList(kept, 12),
      ]
    }),
    xAxis: valueAxis(palette, 'Total cost of the columns'),
    yAxis: scoreAxis(palette, scale),
    series: {
      type: 'line',
      step: 'end',
      symbol: 'circle',
      symbolSize: 8,
      data: budgets.map(({ cost, score }) => [cost, score.value]),
    },
  }
}
