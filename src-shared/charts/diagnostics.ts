import type { LineSeriesOption } from 'echarts'
import type { Diagnostics, Holdout } from '../api/selection.ts'
import { countOf, formatIndex, formatNumber, formatPercent } from '../format.ts'
import type { Palette } from './palette.ts'
import { baseOption, legend, tooltip, valueAxis, type ChartOption } from './parts.ts'

type Both = Holdout['diagnostics']

export const sides = [
  { key: 'all', name: 'All columns', symbol: 'rect' },
  { key: 'kept', name: 'Kept columns', symbol: 'circle' },
] as const

const colorOf = ({ series: [blue, orange] }: Palette, key: keyof Both) => (key === 'kept' ? blue : orange)

const guide = (palette: Palette, data: number[][]): LineSeriesOption => ({
  type: 'line',
  silent: true,
  symbol: 'none',
  z: 1,
  lineStyle: { color: palette.neutral, type: 'dashed', width: 1 },
  data,
})

const diagonal = [
  [0, 0],
  [1, 1],
]

const shareAxis = (palette: Palette, name: string) => ({
  ...valueAxis(palette, name, formatPercent),
  min: 0,
  max: 1,
})

/** `curve` counts within `roc`: with more than two classes there is one for each. */
export function rocChart(palette: Palette, diagnostics: Both, curve = 0): ChartOption {
  const curves = sides.map(({ key }) => diagnostics[key].roc[curve])
  const names = sides.map(({ name }, side) => `${name}, AUC ${formatIndex(curves[side].auc)}`)
  return {
    ...baseOption(palette),
    legend: legend(palette, names),
    xAxis: shareAxis(palette, 'False alarms (1 − specificity)'),
    yAxis: shareAxis(palette, 'Found (sensitivity)'),
    series: [
      ...sides.map(({ key }, side) => ({
        type: 'line' as const,
        name: names[side],
        color: colorOf(palette, key),
        symbol: 'none',
        data: curves[side].points.map((point) => [point.falsePositiveRate, point.truePositiveRate]),
      })),
      guide(palette, diagonal),
    ],
  }
}

export const calibrationChart = (palette: Palette, diagnostics: Both): ChartOption => ({
  ...baseOption(palette),
  legend: legend(palette),
  tooltip: tooltip(palette, ({ seriesIndex, dataIndex }) => {
    const { key, name } = sides[seriesIndex]
    const { predicted, observed, rows } = diagnostics[key].calibration[dataIndex]
    return [
      name,
      `Predicted ${formatPercent(predicted)}, happened ${formatPercent(observed)}`,
      countOf(rows, 'row'),
    ]
  }),
  xAxis: shareAxis(palette, 'Predicted chance'),
  yAxis: shareAxis(palette, 'How often it happened'),
  series: [
    ...sides.map((side) =>
      lineOf(
        palette,
        side,
        diagnostics[side.key].calibration.map(({ predicted, observed }) => [predicted, observed]),
      ),
    ),
    guide(palette, diagonal),
  ],
})

export const residualChart = (palette: Palette, diagnostics: Both): ChartOption => ({
  ...baseOption(palette),
  legend: legend(palette),
  tooltip: tooltip(palette, ({ seriesIndex, dataIndex }) => {
    const { key, name } = sides[seriesIndex]
    const { actual, predicted } = diagnostics[key].residuals[dataIndex]
    return [name, `Actual ${formatNumber(actual)}, predicted ${formatNumber(predicted)}`]
  }),
  xAxis: {
    ...valueAxis(palette, 'Predicted'),
    scale: true,
    axisLine: { show: true, lineStyle: { color: palette.neutral } },
  },
  yAxis: valueAxis(palette, 'Actual minus predicted'),
  series: sides.map(({ key, name, symbol }) => ({
    type: 'scatter',
    name,
    symbol,
    symbolSize: 5,
    itemStyle: { color: colorOf(palette, key), opacity: 0.7 },
    data: diagnostics[key].residuals.map(({ actual, predicted }) => [predicted, actual - predicted]),
  })),
})

const liftOf = (diagnostics: Both, key: keyof Both) => diagnostics[key].lift ?? []

const liftTooltip = (palette: Palette, diagnostics: Both) =>
  tooltip(palette, ({ seriesIndex, dataIndex }) => {
    const { key, name } = sides[seriesIndex]
    const { actual, expected, rows } = liftOf(diagnostics, key)[dataIndex]
    return [name, `Actual ${formatNumber(actual)}, expected ${formatNumber(expected)}`, countOf(rows, 'row')]
  })

/** Each band's actual mean over that of all rows, at the middle of its share of them. */
export function liftPoints(bands: NonNullable<Diagnostics['lift']>): number[][] {
  const overall = bands.reduce((total, { share, actual }) => total + share * actual, 0)
  let passed = 0
  return bands.map(({ share, actual }) => [(passed += share) - share / 2, actual / overall || 0])
}

const lineOf = (
  palette: Palette,
  { key, name, symbol }: (typeof sides)[number],
  data: number[][],
): LineSeriesOption => ({
  type: 'line',
  name,
  color: colorOf(palette, key),
  symbol,
  symbolSize: 7,
  data,
})

export const liftChart = (palette: Palette, diagnostics: Both): ChartOption => ({
  ...baseOption(palette),
  legend: legend(palette),
  tooltip: liftTooltip(palette, diagnostics),
  xAxis: shareAxis(palette, 'From the lowest predictions to the highest'),
  yAxis: valueAxis(palette, 'Actual, as a multiple of the mean'),
  series: [
    ...sides.map((side) => lineOf(palette, side, liftPoints(liftOf(diagnostics, side.key)))),
    guide(
      palette,
      [0, 1].map((share) => [share, 1]),
    ),
  ],
})

export function actualExpectedChart(palette: Palette, diagnostics: Both): ChartOption {
  const points = sides.map(({ key }) =>
    liftOf(diagnostics, key).map(({ expected, actual }) => [expected, actual]),
  )
  const values = points.flat(2)
  const [least, most] = [Math.min(...values), Math.max(...values)]
  // The bands of a skewed amount would all but one lie in the corner.
  const scale = least > 0 && most > 100 * least ? ({ type: 'log' } as const) : {}
  return {
    ...baseOption(palette),
    legend: legend(palette),
    tooltip: liftTooltip(palette, diagnostics),
    xAxis: { ...valueAxis(palette, 'Expected'), ...scale },
    yAxis: { ...valueAxis(palette, 'Actual'), ...scale },
    series: [
      ...sides.map((side, place) => lineOf(palette, side, points[place])),
      guide(
        palette,
        [least, most].map((end) => [end, end]),
      ),
    ],
  }
}
