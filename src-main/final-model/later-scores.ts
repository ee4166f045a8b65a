import type { Recheck } from '../../src-shared/api/recheck.ts'
import type { Decision } from '../../src-shared/api/selection.ts'
import { metricsFor } from '../../src-shared/catalog/metrics.ts'
import { judgeLoss } from '../../src-shared/margin.ts'
import type { LaterLosses } from '../../src-shared/selection-facts.ts'
import { compareModels, scoreWithInterval, unpairedLoss } from '../evaluation/comparison.ts'
import type { Truth } from '../evaluation/comparison.ts'
import type { FinalModel } from './final-model.ts'

/** The kept columns on later rows, beside their first test. The decision's metric is first. */
export function compareLater(
  later: { truth: Truth; baseline: Float64Array; all: Float64Array | null; kept: Float64Array },
  first: FinalModel['tested'],
  decision: Decision,
): Recheck['scores'] {
  const compared = later.all ? compareModels(later.truth, { ...later, all: later.all }, decision) : []
  return metricsFor(later.truth.target)
    .toSorted((a, b) => Number(b === decision.metric) - Number(a === decision.metric))
    .flatMap((metric) => {
      const kept = scoreWithInterval(metric, later.truth, later.kept, decision)
      const sealed = scoreWithInterval(metric, first.truth, first.predictions.kept, {
        ...decision,
        refitted: first.test === 'nested',
      })
      const { all = null, loss = null } = compared.find((comparison) => comparison.metric === metric) ?? {}
      return kept ? { metric, sealed, kept, all, loss } : []
    })
}

/** `baseline` is what guessing scores on the later rows. */
export function laterLosses(
  { metric, sealed, kept, all, loss }: Recheck['scores'][number],
  baseline: number,
  decision: Decision,
): LaterLosses {
  const scale = { metric, baseline, scores: [kept, all ?? kept] }
  return {
    againstFirst: sealed && judgeLoss(unpairedLoss(metric, sealed, kept), scale, decision),
    againstAll: loss && judgeLoss(loss, scale, decision),
  }
}
