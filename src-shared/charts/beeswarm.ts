import type { RowShapley } from '../api/model.ts'
import { countOf } from '../format.ts'
import { predictedName } from '../present/model.ts'
import type { Palette } from './palette.ts'
import { baseOption, categoryAxis, heading, legend, tooltip, valueAxis, type ChartOption } from './parts.ts'
import { describeCell, describeValue } from './waterfall.ts'

const mostFeatures = 12
const laneHeight = 30
const slots = 80
const isoDate = /^\d{4}-\d\d-\d\d(T[\d:.]+)?$/

export const strongestFirst = ({ meanAbsolute }: RowShapley): number[] =>
  [...meanAbsolute.keys()].sort((a, b) => meanAbsolute[b] - meanAbsolute[a])

export const beeswarmHeight = ({ features }: RowShapley): number =>
  108 + laneHeight * Math.min(features.length, mostFeatures)

/** Dots that would cover each other fan out from the middle of their lane, in pixels. */
function offsetsOf(values: number[], slotWidth: number): number[] {
  const taken = new Map<number, number>()
  const layers = values.map((value) => {
    const slot = Math.round(value / slotWidth)
    const place = taken.get(slot) ?? 0
    taken.set(slot, place + 1)
    return Math.ceil(place / 2) * (place % 2 === 0 ? 1 : -1)
  })
  const deepest = layers.reduce((most, layer) => Math.max(most, Math.abs(layer)), 1)
  return layers.map((layer) => layer * Math.min(3.5, (0.4 * laneHeight) / deepest))
}

/** From 0 to 1 by rank, so that one outlier does not take all the colour. −1 for a category or a gap. */
function shadesOf(cells: RowShapley['rows'][number]['cells']): number[] {
  const sizes = cells.map((cell) =>
    typeof cell === 'string' && isoDate.test(cell) ? Date.parse(cell) : cell,
  )
  const sorted = [...new Set(sizes.filter((size) => typeof size === 'number'))].sort((a, b) => a - b)
  const ranks = new Map<unknown, number>(
    sorted.map((cell, rank) => [cell, sorted.length > 1 ? rank / (sorted.length - 1) : 0.5]),
  )
  return sizes.map((size) => ranks.get(size) ?? -1)
}

/** A dot's index, modulo the count of rows, is its row's place in `result.rows`. */
export function beeswarmChart(palette: Palette, result: RowShapley, picked?: number): ChartOption {
  const { rows, features } = result
  const lanes = strongestFirst(result).slice(0, mostFeatures).reverse()
  const widest = rows.reduce(
    (most, { value }) => Math.max(most, ...lanes.map((place) => Math.abs(value[place]))),
    0,
  )
  const dots = lanes.flatMap((place, lane) => {
    const offsets = offsetsOf(
      rows.map(({ value }) => value[place]),
      (2 * widest) / slots || 1,
    )
    const shades = shadesOf(rows.map(({ cells }) => cells[place]))
    return rows.map(({ value }, index) => ({
      value: [value[place], lane, shades[index]],
      symbolOffset: [0, offsets[index]],
    }))
  })
  const [blue, orange] = palette.series
  const keys = [
    ['Low value', blue],
    ['High value', orange],
  ]
  if (dots.some(({ value }) => value[2] < 0)) keys.push(['Category or gap', palette.neutral])
  const base = baseOption(palette)
  return {
    ...base,
    title: heading(
      palette,
      `${countOf(rows.length, 'row')}${result.file ? ` of ${result.file}` : ''}, by ${result.model}`,
    ),
    grid: { ...base.grid, top: 60 },
    xAxis: valueAxis(palette, `Change in the ${predictedName(result)}`),
    yAxis: categoryAxis(
      palette,
      lanes.map((place) => features[place]),
      '',
      22,
    ),
    visualMap: {
      type: 'continuous',
      seriesIndex: 0,
      dimension: 2,
      min: -1,
      max: 1,
      range: [0, 1],
      show: false,
      inRange: { color: [blue, blue, orange] },
      outOfRange: { color: [palette.neutral] },
    },
    legend: {
      ...legend(
        palette,
        keys.map(([name]) => name),
      ),
      top: 24,
    },
    tooltip: tooltip(palette, ({ dataIndex }) => {
      const [row, place] = [rows[dataIndex % rows.length], lanes[Math.floor(dataIndex / rows.length)]]
      return [`Row ${row.row}`, describeCell(features[place], row.cells[place]), describeValue(row, place)]
    }),
    series: [
      { type: 'scatter', symbolSize: 6, itemStyle: { opacity: 0.85 }, progressive: 0, data: dots },
      {
        type: 'scatter',
        silent: true,
        z: 3,
        symbolSize: 10,
        itemStyle: { color: 'transparent', borderColor: palette.text, borderWidth: 1.5, opacity: 1 },
        data: dots.filter((_, at) => rows[at % rows.length].row === picked),
      },
      ...keys.map(([name, color]) => ({ type: 'scatter' as const, name, color, data: [] })),
    ],
  }
}
