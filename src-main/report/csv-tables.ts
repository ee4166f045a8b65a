import type { ColumnIndices, Ranking } from '../../src-shared/api/importance.ts'
import type { Selection } from '../../src-shared/api/selection.ts'
import { keptColumns, reportedBranch } from '../../src-shared/choice.ts'
import type { Estimate } from '../../src-shared/estimate.ts'
import type { Cell } from './cells.ts'
import type { ReportContents } from './contents.ts'

type Fields = Record<string, Cell>

const withHeader = (records: Fields[]): Cell[][] => [
  Object.keys(records[0] ?? {}),
  ...records.map(Object.values<Cell>),
]

const estimateFields = (name: string, estimate: Estimate | undefined): Fields => ({
  [name]: estimate?.value,
  [`${name}_low`]: estimate?.low,
  [`${name}_high`]: estimate?.high,
})

const indexFields = (feature: ColumnIndices | undefined, ranking: Ranking | null): Fields => ({
  ...estimateFields('sobol_total', feature?.total),
  ...estimateFields('first_order', feature?.firstOrder),
  ...estimateFields('shapley', feature?.shapley),
  total_batched: feature?.batched ?? false,
  verdict: feature?.verdict,
  covered_by: feature?.coveredBy.join('; '),
  shapley_method: ranking?.shapley,
  estimator: ranking?.estimator,
})

export const indicesTable = (ranking: Ranking): Cell[][] =>
  withHeader(
    ranking.features.map((feature) => ({
      column: feature.name,
      ...indexFields(feature, ranking),
      learner: ranking.learner,
    })),
  )

export function stepsTable(selection: Selection): Cell[][] {
  const { start, steps, optimism } = reportedBranch(selection)
  return withHeader(
    [undefined, ...steps].map((step, index) => ({
      step: index,
      kind: step?.kind ?? 'start',
      removed: step?.removed.join('; '),
      returned: step?.returned.join('; '),
      columns_left: (step?.after ?? start).columns,
      foretold_sobol: step?.predicted.sobol,
      foretold_shapley: step?.predicted.shapley,
      shapley_sampled: step?.shapleySampled,
      ...estimateFields('measured_loss', step?.measured),
      metric: selection.metric,
      optimistic_score: (step?.after ?? start).optimistic,
      noise_band_low: (step?.after ?? start).score.low,
      noise_band_high: (step?.after ?? start).score.high,
      learner: selection.learner,
      why: step?.why,
      note: step?.note,
      ...(optimism !== 'earlier' && { score: (step?.after ?? start).score.value }),
    })),
  )
}

/** A row for each column: whether it is kept, the step of the path that removes it, its indices and why it went. */
export function summaryTable({ ranking, selection, reasons }: ReportContents): Cell[][] {
  const kept = selection && keptColumns(selection)
  const steps = selection ? reportedBranch(selection).steps : []
  const removedAt = new Map(steps.flatMap(({ removed }, index) => removed.map((column) => [column, index])))
  const dropped = new Map(reasons?.dropped.map((one) => [one.column, one]))
  const features = new Map(ranking?.features.map((feature) => [feature.name, feature]))
  return withHeader(
    [...new Set([...(selection?.columns ?? []), ...features.keys()])].map((column) => {
      const index = removedAt.get(column) ?? -1
      // The losses of a step that removes several columns belong to none of them alone.
      const own = steps[index]?.removed.length === 1 ? steps[index] : undefined
      return {
        column,
        decision: kept && (kept.includes(column) ? 'kept' : 'removed'),
        path_step: index < 0 ? null : index + 1,
        foretold_sobol: own?.predicted.sobol,
        foretold_shapley: own?.predicted.shapley,
        ...estimateFields('measured_loss', own?.measured),
        ...indexFields(features.get(column), ranking),
        learner: selection?.learner ?? ranking?.learner,
        note: steps[index]?.note,
        reason_code: dropped.get(column)?.reason,
        repeated_by: dropped.get(column)?.repeatedBy.join('; '),
        reason: dropped.get(column)?.text,
      }
    }),
  )
}
