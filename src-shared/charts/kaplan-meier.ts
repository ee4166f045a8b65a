import type { Holdout } from '../api/selection.ts'
import { countOf, formatNumber, formatPercent } from '../format.ts'
import type { Palette } from './palette.ts'
import { baseOption, legend, tooltip, valueAxis, type ChartOption } from './parts.ts'

export function kaplanMeierChart(palette: Palette, { all, kept }: Holdout['diagnostics']): ChartOption {
  const [blue, orange, , , red] = palette.series
  const curves = [kept, all].flatMap(({ kaplanMeier }, side) =>
    (kaplanMeier?.groups ?? []).map((group, place, { length }) => ({
      ...group,
      isKept: side === 0,
      color: place === 0 ? blue : place === length - 1 ? red : orange,
    })),
  )
  return {
    ...baseOption(palette),
    legend: legend(palette, [...new Set(curves.map(({ name }) => name))]),
    tooltip: tooltip(palette, ({ seriesIndex, dataIndex }) => {
      const { name, isKept, rows, events, points } = curves[seriesIndex]
      const { time, surviving } = points[dataIndex]
      return [
        `${name}, ${isKept ? 'kept' : 'all'} columns`,
        `${formatPercent(surviving)} without the event at ${formatNumber(time)}`,
        `${countOf(events, 'event')} in ${countOf(rows, 'row')}`,
      ]
    }),
    xAxis: valueAxis(palette, 'Time'),
    yAxis: { ...valueAxis(palette, 'Still without the event', formatPercent), min: 0, max: 1 },
    series: curves.map(({ name, isKept, color, points }) => ({
      type: 'line',
      step: 'end',
      name,
      color,
      symbol: 'circle',
      symbolSize: 2,
      lineStyle: isKept ? { width: 2 } : { width: 1.5, type: 'dotted' },
      data: points.map(({ time, surviving }) => [time, surviving]),
    })),
  }
}
