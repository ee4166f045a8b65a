import type { Stability } from '../api/selection.ts'
import { formatPercent } from '../format.ts'
import { intervalBarsHeight } from './interval-bars.ts'
import type { Palette } from './palette.ts'
import { baseOption, categoryAxis, tooltip, valueAxis, type ChartOption } from './parts.ts'

export const stabilityChartHeight = (columns: Stability['columns']): number =>
  intervalBarsHeight(columns.length, 1)

export function stabilityChart(palette: Palette, columns: Stability['columns']): ChartOption {
  const base = baseOption(palette)
  const names = columns.map(({ name }) => name)
  return {
    ...base,
    grid: { ...base.grid, top: 4 },
    tooltip: tooltip(
      palette,
      ({ dataIndex }) => [names[dataIndex], `Kept in ${formatPercent(columns[dataIndex].share)}`],
      'axis',
    ),
    xAxis: { ...valueAxis(palette, 'Share of the resamples that kept it', formatPercent), min: 0, max: 1 },
    yAxis: { ...categoryAxis(palette, names), inverse: true },
    series: { type: 'bar', barWidth: 12, data: columns.map(({ share }) => share) },
  }
}
