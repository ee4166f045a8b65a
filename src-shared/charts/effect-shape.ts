import type { EffectShape } from '../api/importance.ts'
import { countOf, formatEstimate, formatNumber } from '../format.ts'
import { intervalBars, intervalBarsHeight } from './interval-bars.ts'
import type { Palette } from './palette.ts'
import { band, baseOption, legend, shorten, tooltip, valueAxis, type ChartOption } from './parts.ts'

export type EffectCurve = EffectShape['curves'][number]

export const effectNames = { observed: 'Seen in the rows', modelled: 'Model, others held fixed' }

export const effectChartHeight = ({ kind, points }: EffectCurve): number =>
  kind === 'number' ? 250 : intervalBarsHeight(points.length, 2)

/** The outcome along one column. The rows where a number is missing have no place on the axis, and are left out. */
export function effectChart(palette: Palette, curve: EffectCurve, outcome: string): ChartOption {
  const [blue, , green] = palette.series
  if (curve.kind === 'category')
    return intervalBars(
      palette,
      curve.points.map(({ label }) => label),
      [
        { name: effectNames.observed, color: green, values: curve.points.map(({ observed }) => observed) },
        { name: effectNames.modelled, color: blue, values: curve.points.map(({ modelled }) => modelled) },
      ],
      outcome,
    )
  const points = curve.points.flatMap(({ x, ...point }) => (x === null ? [] : [{ ...point, x }]))
  return {
    ...baseOption(palette),
    legend: legend(palette, Object.values(effectNames)),
    tooltip: tooltip(
      palette,
      ({ dataIndex }) => {
        const { label, rows, observed, modelled } = points[dataIndex]
        return [
          `${label}: ${countOf(rows, 'row')}`,
          `${effectNames.observed}: ${formatEstimate(observed, formatNumber)}`,
          `${effectNames.modelled}: ${formatNumber(modelled)}`,
        ]
      },
      'axis',
    ),
    xAxis: { ...valueAxis(palette, curve.feature), scale: true },
    yAxis: { ...valueAxis(palette, shorten(outcome, 30)), scale: true },
    series: [
      {
        type: 'line',
        name: effectNames.observed,
        color: green,
        symbol: 'circle',
        symbolSize: 6,
        data: points.map(({ x, observed }) => [x, observed.value]),
      },
      {
        type: 'line',
        name: effectNames.modelled,
        color: blue,
        symbol: 'none',
        lineStyle: { type: 'dashed' },
        data: points.map(({ x, modelled }) => [x, modelled]),
      },
      band(
        'Interval',
        green,
        points.map(({ observed }) => observed),
        points.map(({ x }) => x),
      ),
    ],
  }
}
