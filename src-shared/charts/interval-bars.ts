import type { CustomSeriesOption } from 'echarts'
import type { Estimate } from '../estimate.ts'
import { formatEstimate, formatIndex } from '../format.ts'
import type { Palette } from './palette.ts'
import { baseOption, categoryAxis, legend, tooltip, valueAxis, type ChartOption } from './parts.ts'

export interface BarSeries {
  name: string
  color: string
  /** One for each label. A bare number has no interval. */
  values: (Estimate | number | undefined)[]
}

const barWidth = 10
const barGap = 2
const rowGap = 10
const frameHeight = 84

export const intervalBarsHeight = (labels: number, series: number): number =>
  frameHeight + Math.max(labels, 3) * (series * (barWidth + barGap) + rowGap)

export function describeBar(value: Estimate | number | undefined): string {
  if (value === undefined) return '–'
  return typeof value === 'number' ? formatIndex(value) : formatEstimate(value)
}

function whiskers(palette: Palette, { values }: BarSeries, offset: number): CustomSeriesOption {
  const cap = barWidth / 4
  return {
    type: 'custom',
    silent: true,
    z: 3,
    encode: { x: [1, 2], y: 0 },
    data: values.flatMap((value, row) => (typeof value === 'object' ? [[row, value.low, value.high]] : [])),
    renderItem: (_, api) => {
      const [left, middle] = api.coord([api.value(1), api.value(0)])
      const [right] = api.coord([api.value(2), api.value(0)])
      const y = middle + offset
      const end = (x: number) => [
        [x, y],
        [x, y - cap],
        [x, y + cap],
        [x, y],
      ]
      return {
        type: 'polyline',
        shape: { points: [...end(left), ...end(right)] },
        style: { stroke: palette.text, fill: 'none', lineWidth: 1, lineJoin: 'bevel' },
      }
    },
  }
}

/** Left to itself, ECharts gives a whole tick's room to a whisker that barely dips below zero. */
function axisFromLowest(palette: Palette, name: string, series: BarSeries[]) {
  const axis = valueAxis(palette, name)
  const lows = series.flatMap(({ values }) =>
    values.map((value) => (typeof value === 'object' ? Math.min(value.low, value.value) : (value ?? 0))),
  )
  const lowest = Math.min(0, ...lows)
  return {
    ...axis,
    // On top, where it is in view however long the list.
    position: 'top' as const,
    min: 1.1 * lowest,
    axisLabel: { ...axis.axisLabel, showMinLabel: lowest === 0 },
    splitLine: { ...axis.splitLine, showMinLine: false },
  }
}

/** A row for each label, with one horizontal bar for each series and a whisker over its interval. */
export function intervalBars(
  palette: Palette,
  labels: string[],
  series: BarSeries[],
  axisName: string,
): ChartOption {
  const offsetOf = (index: number) => (index - (series.length - 1) / 2) * (barWidth + barGap)
  return {
    ...baseOption(palette),
    legend: legend(
      palette,
      series.map(({ name }) => name),
    ),
    tooltip: tooltip(
      palette,
      ({ dataIndex }) => [
        labels[dataIndex],
        ...series.map(({ name, values }) => `${name}: ${describeBar(values[dataIndex])}`),
      ],
      'axis',
    ),
    xAxis: axisFromLowest(palette, axisName, series),
    yAxis: { ...categoryAxis(palette, labels), inverse: true },
    series: [
      ...series.map(({ name, color, values }) => ({
        type: 'bar' as const,
        name,
        color,
        barWidth,
        barGap: `${(100 * barGap) / barWidth}%`,
        data: values.map((value) => (typeof value === 'object' ? value.value : (value ?? null))),
      })),
      ...series.map((one, index) => whiskers(palette, one, offsetOf(index))),
    ],
  }
}
