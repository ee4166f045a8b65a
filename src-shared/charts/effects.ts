import type { CustomSeriesOption } from 'echarts'
import type { Effect, EffectCurve } from '../api/description.ts'
import { formatEffect, formatEstimate } from '../format.ts'
import { formatValue } from '../present/description.ts'
import type { Palette } from './palette.ts'
import {
  band,
  baseOption,
  categoryAxis,
  legend,
  shorten,
  tooltip,
  valueAxis,
  type ChartOption,
} from './parts.ts'

const estimatesOf = ({ shape }: EffectCurve) =>
  shape.map(({ effect, low, high }) => ({ value: effect, low, high }))

const headHeight = ({ curves }: Effect) => 30 + (curves.length > 1 ? 20 * Math.ceil(curves.length / 3) : 0)

export const effectPlotHeight = (effect: Effect): number =>
  headHeight(effect) +
  Math.max(
    150,
    effect.kind === 'category' ? 30 + effect.curves[0].shape.length * (8 + 7 * effect.curves.length) : 0,
  )

/** A dot for each level, on a line as long as its band. */
const dots = (curve: EffectCurve, color: string, offset: number): CustomSeriesOption => ({
  type: 'custom',
  name: curve.class,
  color,
  encode: { x: [1, 2, 3], y: 0 },
  data: curve.shape.map(({ effect, low, high }, row) => [row, effect, low, high]),
  renderItem: (_, api) => {
    const [[cx, middle], [x1], [x2]] = [1, 2, 3].map((place) => api.coord([api.value(place), api.value(0)]))
    const y = middle + offset
    return {
      type: 'group',
      children: [
        {
          type: 'line',
          shape: { x1, x2, y1: y, y2: y },
          style: { stroke: color, lineWidth: 5, opacity: 0.3 },
        },
        { type: 'circle', shape: { cx, cy: y, r: 3 }, style: { fill: color } },
      ],
    }
  },
})

/** How the final model's prediction moves along one column. */
export function effectPlot(palette: Palette, effect: Effect): ChartOption {
  const { name, kind, curves } = effect
  const places = curves[0].shape.map(({ at }) => at)
  const colorOf = (curve: number) => palette.series[curve % palette.series.length]
  const base = baseOption(palette)
  const effectAxis = { ...valueAxis(palette, '', formatEffect), splitNumber: 3 }
  const common = {
    ...base,
    grid: { ...base.grid, top: headHeight(effect), bottom: 10 },
    title: {
      text: shorten(name, 32),
      left: 0,
      top: 0,
      padding: 4,
      textStyle: { color: palette.text, fontSize: 13 },
    },
    legend: {
      ...legend(
        palette,
        curves.flatMap((curve) => curve.class ?? []),
      ),
      top: 22,
      itemGap: 6,
      icon: 'circle',
    },
    tooltip: tooltip(
      palette,
      ({ dataIndex }) => [
        formatValue(kind, places[dataIndex]),
        ...curves.map(
          (curve) =>
            `${curve.class ?? 'Effect'}: ${formatEstimate(estimatesOf(curve)[dataIndex], formatEffect)}`,
        ),
      ],
      'axis',
    ),
  }
  if (kind === 'category')
    return {
      ...common,
      xAxis: effectAxis,
      yAxis: { ...categoryAxis(palette, places.map(String), '', 14), inverse: true },
      series: curves.map((curve, at) => dots(curve, colorOf(at), 7 * (at - (curves.length - 1) / 2))),
    }
  const xs = places.map(Number)
  return {
    ...common,
    xAxis: { ...valueAxis(palette, '', (value) => formatValue(kind, value)), scale: true, splitNumber: 3 },
    yAxis: effectAxis,
    series: curves.flatMap((curve, at) => [
      {
        type: 'line' as const,
        name: curve.class,
        color: colorOf(at),
        symbol: 'circle',
        symbolSize: 3,
        data: curve.shape.map(({ effect }, point) => [xs[point], effect]),
      },
      band('Band', colorOf(at), estimatesOf(curve), xs),
    ]),
  }
}
