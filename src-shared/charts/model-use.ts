import type { ModelUse } from '../api/model.ts'
import type { modelUseColumns } from '../present/model.ts'
import { intervalBars, intervalBarsHeight } from './interval-bars.ts'
import type { Palette } from './palette.ts'
import type { ChartOption } from './parts.ts'

type Features = ModelUse['features']

export const byUse = (features: Features): Features =>
  features.toSorted((a, b) => b.shuffled.value - a.shuffled.value)

export const modelUseChartHeight = (features: Features): number => intervalBarsHeight(features.length, 2)

export function modelUseChart(
  palette: Palette,
  features: Features,
  figures: (typeof modelUseColumns)[number][],
  axis: string,
): ChartOption {
  const [blue, orange, green, purple] = palette.series
  const colors = { shuffled: green, masked: purple, total: blue, shapley: orange }
  const series = figures.map(({ key, title }) => ({
    name: title,
    color: colors[key],
    values: features.map((feature) => feature[key]),
  }))
  return intervalBars(
    palette,
    features.map(({ name }) => name),
    series,
    axis,
  )
}
