import type { ColumnIndices } from '../api/importance.ts'
import { spreadOf, type Task } from '../catalog/targets.ts'
import { intervalBars, intervalBarsHeight } from './interval-bars.ts'
import type { Palette } from './palette.ts'
import type { ChartOption } from './parts.ts'

const hasShapley = (features: ColumnIndices[]) => features.some(({ shapley }) => shapley)
const strength = ({ total, shapley }: ColumnIndices) => Math.max(total.value, shapley?.value ?? -Infinity)

/** Strongest first, by whichever of its two indices is larger, so that a covered column does not sink out of sight. */
export const byImportance = (features: ColumnIndices[]): ColumnIndices[] =>
  features.toSorted((a, b) => strength(b) - strength(a) || b.firstOrder.value - a.firstOrder.value)

export const importanceChartHeight = (features: ColumnIndices[]): number =>
  intervalBarsHeight(features.length, hasShapley(features) ? 2 : 1)

/** Sobol beside Shapley, with intervals, in the order given. */
export function importanceChart(palette: Palette, features: ColumnIndices[], task: Task): ChartOption {
  const [blue, orange] = palette.series
  const sobol = {
    name: 'Loss if removed (Sobol total)',
    color: blue,
    values: features.map(({ total }) => total),
  }
  const shapley = {
    name: 'Fair share (Shapley effect)',
    color: orange,
    values: features.map(({ shapley }) => shapley),
  }
  return intervalBars(
    palette,
    features.map(({ name }) => name),
    hasShapley(features) ? [sobol, shapley] : [sobol],
    `Share of ${spreadOf(task)}`,
  )
}
