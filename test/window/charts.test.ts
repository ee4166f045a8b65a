import { init } from 'echarts'
import { expect, onTestFinished, test } from 'vitest'
import { beeswarmChart } from '../../src-shared/charts/beeswarm.ts'
import { scoreCurve } from '../../src-shared/charts/exclusion.ts'
import { interactionMap } from '../../src-shared/charts/interaction-map.ts'
import { intervalBars } from '../../src-shared/charts/interval-bars.ts'
import { lightPalette } from '../../src-shared/charts/palette.ts'
import { waterfallChart } from '../../src-shared/charts/waterfall.ts'

function draw(option) {
  const chart = init(null, null, { renderer: 'svg', ssr: true, width: 600, height: 300 })
  onTestFinished(() => chart.dispose())
  chart.setOption(option)
  const svg = chart.renderToSVGString()
  const shapes = chart.getZr().storage.getDisplayList()
  return {
    svg,
    ofType: (type) => shapes.filter((shape) => shape.type === type),
    toPixel: (point) => chart.convertToPixel('grid', point),
  }
}

const estimate = (low, value, high) => ({ low, value, high })

test('each whisker lies on its own bar and spans its interval, below zero too', () => {
  const first = [estimate(0.2, 0.3, 0.5), estimate(-0.04, -0.01, 0.02)]
  const second = [estimate(0.1, 0.15, 0.9), estimate(0.05, 0.1, 0.12)]
  const series = [first, second].map((values, index) => ({
    name: `series ${index}`,
    color: lightPalette.series[index],
    values,
  }))
  const { ofType, toPixel } = draw(intervalBars(lightPalette, ['a', 'b'], series, 'share'))
  const bars = ofType('rect').filter(({ name }) => name === 'item')
  const whiskers = ofType('polyline')
  expect(whiskers).toHaveLength(4)
  for (const [index, { low, high }] of [...first, ...second].entries()) {
    const { points } = whiskers[index].shape
    expect(points[0][0]).toBeCloseTo(toPixel([low, 0])[0])
    expect(points.at(-1)[0]).toBeCloseTo(toPixel([high, 0])[0])
    expect(points[0][1]).toBeCloseTo(bars[index].shape.y + bars[index].shape.height / 2)
    expect(points.at(-1)[0]).toBeLessThan(600)
  }
})

test('names reach an exported chart as text', () => {
  const names = ['<script>&', '{a|b} {value}', '{c}']
  const { svg } = draw(
    intervalBars(lightPalette, names, [{ name: '{name}', color: '#000', values: [1, 2, 3] }], 'x'),
  )
  for (const text of ['&lt;script&gt;&amp;', '{a|b} {value}', '{c}', '{name}'])
    expect(svg).toContain(`>${text}</text>`)
})

test('a pair stands where its two names cross, in whichever order it is given', () => {
  const pairs = [{ first: 'c', second: 'a', interaction: estimate(0.1, 0.2, 0.3), kind: 'synergy' }]
  const { series, xAxis, yAxis } = interactionMap(lightPalette, {
    columns: ['a', 'b', 'c', 'd'],
    pairs,
    note: '',
  })
  const [x, y] = series.data[0].value
  expect([xAxis.data[x], yAxis.data[y]]).toEqual(['c', 'a'])
})

test('a tiny loss is not drawn as a cliff, and the noise band follows the intervals', () => {
  const point = (columns, score) => ({ columns, score })
  const branch = {
    start: point(3, estimate(0.9, 0.9, 0.9)),
    steps: [{ after: point(2, estimate(0.897, 0.899, 0.901)) }],
    position: 1,
    recommendation: { position: 1, provisional: true },
  }
  const { ofType, toPixel } = draw(scoreCurve(lightPalette, branch, { metric: 'r2', task: 'regression' }))
  expect(toPixel([1, 0.899])[1] - toPixel([0, 0.9])[1]).toBeLessThan(15)
  expect(ofType('polygon')[0].shape.points.slice(1, 3)).toEqual([toPixel([1, 0.897]), toPixel([1, 0.901])])
})

test('a column named __proto__ is drawn, and changes no other object', () => {
  const series = [{ name: 'total', color: lightPalette.series[0], values: [0.1, 0.2] }]
  expect(draw(intervalBars(lightPalette, ['a', '__proto__'], series, 'share')).svg).toContain('__proto__')
  expect(Object.keys(Object.prototype)).toEqual([])
})

const explained = {
  model: 'churn.onnx',
  class: null,
  base: 0,
  features: [
    'built',
    'joined',
    ...['north', 'south'].map((side) => `satisfaction_score_in_the_${side}_last_quarter`),
  ],
  meanAbsolute: [4, 3, 2, 1],
  rows: ['2024-03-01', '2021-07-15T08:30:00'].map((date, row) => ({
    row: 7 + row,
    prediction: 10,
    cells: [2018, date, 1, 1],
    value: [4, 3, 2, 1],
  })),
}

test('a saved waterfall names its row, its model and each column', () => {
  const { svg } = draw(waterfallChart(lightPalette, explained, explained.rows[0]))
  for (const text of ['Row 7, by churn.onnx', 'built = 2018', 'north', 'south']) expect(svg).toContain(text)
})

test('a later date is a higher value in the beeswarm', () => {
  const [{ data }] = beeswarmChart(lightPalette, explained).series
  expect(data.filter(({ value: [size] }) => size === 3).map(({ value }) => value[2])).toEqual([1, 0])
})
