import type { RowShapley } from '../api/model.ts'
import { capitalise, countOf, formatChange, formatNumber } from '../format.ts'
import { predictedName } from '../present/model.ts'
import type { Palette } from './palette.ts'
import { baseOption, categoryAxis, heading, shorten, tooltip, valueAxis, type ChartOption } from './parts.ts'
import { shortNames } from './short-names.ts'

type Row = RowShapley['rows'][number]

const mostSteps = 12
const stepHeight = 30

export const waterfallHeight = ({ features }: RowShapley): number =>
  108 + stepHeight * Math.min(features.length, mostSteps)

export const describeCell = (name: string, cell: Row['cells'][number], longest = 40): string =>
  cell === null ? name : `${name} = ${typeof cell === 'number' ? formatNumber(cell) : shorten(cell, longest)}`

export const rowHeading = ({ model, file }: RowShapley, { row }: Row): string =>
  `Row ${row}${file ? ` of ${file}` : ''}, by ${model}`

export const describeValue = ({ value, low, high }: Row, place: number): string =>
  formatChange(value[place]) +
  (low && high ? ` (${formatChange(low[place])} to ${formatChange(high[place])})` : '')

/** The largest step on top, and the walk from the base at the bottom up to the prediction. */
function stepsOf({ features, base }: RowShapley, row: Row) {
  const order = [...features.keys()].sort((a, b) => Math.abs(row.value[b]) - Math.abs(row.value[a]))
  const named = order.length > mostSteps ? order.slice(0, mostSteps - 1) : order
  const short = shortNames(features, 24)
  const steps = named.map((place) => ({
    short: describeCell(short(features[place]), row.cells[place], 14),
    label: describeCell(features[place], row.cells[place]),
    value: row.value[place],
    text: describeValue(row, place),
    margin: row.high ? row.high[place] - row.value[place] : 0,
  }))
  const rest = order.slice(named.length).map((place) => row.value[place])
  const value = rest.reduce((total, part) => total + part, 0)
  const label = countOf(rest.length, 'other column')
  if (rest.length > 0) steps.push({ label, short: label, value, text: formatChange(value), margin: 0 })
  let end = base
  return steps.toReversed().map((step) => ({ ...step, start: end, end: (end += step.value) }))
}

export function waterfallChart(palette: Palette, result: RowShapley, row: Row): ChartOption {
  const steps = stepsOf(result, row)
  const [lowers, , raises] = palette.diverging
  const name = predictedName(result)
  const mark = (text: string, xAxis: number, position: 'end' | 'start', distance: number) => ({
    xAxis,
    label: { formatter: () => `${text}: ${formatNumber(xAxis)}`, position, distance, color: palette.text },
  })
  const base = baseOption(palette)
  return {
    ...base,
    title: heading(palette, rowHeading(result, row)),
    grid: { ...base.grid, right: 56, top: 64 },
    xAxis: { ...valueAxis(palette, capitalise(name)), scale: true },
    yAxis: {
      ...categoryAxis(
        palette,
        steps.map(({ short }) => short),
        '',
        Infinity,
      ),
      axisLine: { show: false },
    },
    tooltip: tooltip(palette, ({ dataIndex }) => [steps[dataIndex].label, steps[dataIndex].text]),
    series: [
      {
        type: 'custom',
        encode: { x: [0, 1, 2, 3], y: 4 },
        data: steps.map(({ start, end, margin }, place) => [start, end, end - margin, end + margin, place]),
        markLine: {
          silent: true,
          symbol: 'none',
          precision: 12,
          lineStyle: { color: palette.neutral, type: 'dashed' },
          data: [mark('Average', result.base, 'end', 4), mark('This row', row.prediction, 'end', 20)],
        },
        renderItem({ dataIndex }, api) {
          const { start, end, value, margin } = steps[dataIndex]
          const [[from, y], [to], [low], [high]] = [start, end, end - margin, end + margin].map((x) =>
            api.coord([x, dataIndex]),
          )
          const bar = {
            x: Math.min(from, to),
            y: y - 9,
            width: Math.max(1.5, Math.abs(to - from)),
            height: 18,
            r: 2,
          }
          const label = {
            text: formatChange(value),
            x: Math.max(from, to, high) + 5,
            y,
            verticalAlign: 'middle',
          } as const
          return {
            type: 'group',
            children: [
              { type: 'rect', shape: bar, style: { fill: value < 0 ? lowers : raises } },
              {
                type: 'line',
                ignore: margin === 0,
                shape: { x1: low, y1: y, x2: high, y2: y },
                style: { stroke: palette.text },
              },
              {
                type: 'text',
                style: {
                  ...label,
                  fill: palette.text,
                  backgroundColor: palette.background,
                  fontFamily: palette.font,
                  fontSize: 11.5,
                },
              },
            ],
          }
        },
      },
    ],
  }
}
