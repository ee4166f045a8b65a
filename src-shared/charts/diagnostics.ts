import type { LineSeriesOption } from 'echarts'
import type { Holdout } from '../api/selection.ts'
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
    ...sides.map(({ key, name, symbol }) => ({
      type: 'line' as const,
      name,
      color: colorOf(palette, key),
      symbol,
      symbolSize: 7,
      data: diagnostics[key].calibration.map(({ predicted, observed }) => [predicted, observed]),
    })),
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
