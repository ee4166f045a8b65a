import type { MonotoneCost } from '../api/monotone.ts'
import type { StudySummary } from '../api/project.ts'
import { metricFormat, metricLabel } from '../catalog/metrics.ts'
import { countOf, formatEstimate, formatList, formatPercent } from '../format.ts'
import type { Direction, Setup } from '../setup.ts'
import { scoreCell, type TextTable } from './tables.ts'

type Predicted = Pick<StudySummary, 'task' | 'classes'>

/** What a direction is the direction of. */
export function risingQuantity({ task, classes }: Predicted): string {
  if (task === 'ordinal') return 'the chance of a higher grade'
  if (task === 'survival') return 'the risk of the event'
  if (task === 'several') return 'the prediction of each target (of two classes, the positive one’s chance)'
  return classes ? `the chance of "${classes.at(-1)}"` : 'the prediction'
}

const forbidden: Record<Direction, string> = { up: 'falls', down: 'rises' }

export function describeDirections(directions: Setup['monotone'], study: Predicted): string {
  const clauses = Array.from(
    Map.groupBy(directions, ({ direction }) => direction),
    ([direction, own]) => `never ${forbidden[direction]} with ${formatList(own.map(({ column }) => column))}`,
  )
  return `Whatever the other columns hold, ${risingQuantity(study)} ${clauses.join(', and ')}.`
}

export const isCostly = ({ metrics }: MonotoneCost): boolean => metrics[0]?.cost.low > 0

export function describeMonotoneCost(found: MonotoneCost): string {
  const { task, rows, level, metrics } = found
  if (metrics.length === 0) return 'The rows are too few to show what that costs.'
  const [{ metric, cost }] = metrics
  const verdict = isCostly(found)
    ? 'That is beyond noise: the data go against a direction somewhere'
    : 'That is no loss beyond noise'
  return `The cost in ${metricLabel(metric, task)} is ${formatEstimate(cost, metricFormat(metric))}, with every column, out of fold on ${countOf(rows, 'working row')}, with a ${formatPercent(level)} interval. ${verdict}.`
}

export const monotoneCostTable = ({ task, metrics }: MonotoneCost): TextTable => ({
  headings: ['Metric', 'Without directions', 'With them', 'Cost'],
  rows: metrics.map(({ metric, free, constrained, cost }) => [
    metricLabel(metric, task),
    ...[free, constrained, cost].map((score) => scoreCell(metric, score)),
  ]),
})
