import type { Comparison, Decision, Holdout, TestKind } from '../../src-shared/api/selection.ts'
import { metricCatalog } from '../../src-shared/catalog/metrics.ts'
import { judgeLoss } from '../../src-shared/margin.ts'
import { weightedMean } from '../../src-shared/scoring/row-scores.ts'
import type { Conclusion, Evidence } from '../../src-shared/selection-facts.ts'
import { without } from '../compute/without.ts'
import type { Archive } from '../evaluation/archive.ts'
import {
  compareByClass,
  compareModels,
  compareSubgroups,
  predicts,
  type Rivals,
  type Subgroups,
  type Truth,
} from '../evaluation/comparison.ts'
import { pairedInterval, poolEstimates } from '../evaluation/intervals.ts'
import { ordersRows } from '../evaluation/rare-class.ts'
import { effectiveRows, hangsOnFewRows, isUnevenlyWeighted } from '../table/weights.ts'
import { rowLosses } from '../targets/kinds.ts'
import { noiseLevel } from './stop.ts'
import { warnOfClasses, warnOfCollapse, warnOfMetric, warnOfSubgroups } from './warnings.ts'

/** Predictions for rows that had no part in choosing the columns or in fitting the models. */
export interface Trial {
  test: TestKind
  truth: Truth
  predictions: Rivals
  /** How many of the rows have predictions. */
  rows: number
}

export const compareOptions = (test: TestKind, decision: Decision) => ({
  ...decision,
  refitted: test === 'nested',
})

/** `all` names every column: the one set in the archive whose score no choice has flattered. */
function weighEvidence(trials: Trial[], archive: Archive, all: string[], decision: Decision): Evidence {
  const { level } = decision
  const models = ['all', 'kept'] as const
  const gainOf = (model: keyof Rivals, at: number) =>
    poolEstimates(
      trials.map(({ test, truth, predictions, rows }) => {
        const guessing = rowLosses(truth, predictions.baseline)
        const scale = weightedMean(truth, guessing) || 1
        const saved = rowLosses(truth, predictions[model]).map(
          (error, row) => (guessing[row] - error) / scale,
        )
        return { estimate: pairedInterval(truth, saved, at, compareOptions(test, decision)), rows }
      }),
    )
  const orders = (model: keyof Rivals) =>
    trials.some(({ truth, predictions }) => ordersRows(truth, predictions[model], predictions.baseline))
  // On its own word the test must meet the stricter level, since it gets two tries.
  const needed = archive.gain(all, level).low > 0 ? level : noiseLevel(level)
  if (models.some((model) => predicts(gainOf(model, needed), () => orders(model)))) return 'predicts'
  const isPlausible = models.some((model) => gainOf(model, level).high > 0)
  const hasSignal = predicts(archive.gain(all, noiseLevel(level)), () => archive.ordersRows(all))
  return hangsOnFewRows(archive.truth) || (isPlausible && hasSignal) ? 'unconfirmed' : 'nothing'
}

/** A choice of columns, and its final test. */
export interface TestedChoice extends Trial {
  columns: string[]
  kept: string[]
  subgroups: (Subgroups & { column: string })[]
  /** Nested validation of the same choice, on the rows that were not sealed. */
  nested: Trial | null
}

/** Guesses that differ a little from fold to fold put the rows in a worse order than one guess would. */
function withChanceAtLeast(comparison: Comparison): Comparison {
  const { share, chance } = metricCatalog[comparison.metric]
  return share && chance !== undefined
    ? { ...comparison, baseline: Math.max(comparison.baseline, chance) }
    : comparison
}

function poolLosses(
  sealed: Comparison,
  { rows, nested }: TestedChoice,
  decision: Decision,
): Holdout['pooled'] {
  if (!nested) return null
  const metrics = compareModels(nested.truth, nested.predictions, compareOptions(nested.test, decision))
  const nestedLoss = metrics.find(({ metric }) => metric === sealed.metric)?.loss
  if (!nestedLoss) return null
  const loss = poolEstimates([
    { estimate: sealed.loss, rows },
    { estimate: nestedLoss, rows: nested.rows },
  ])
  return { nestedRows: nested.rows, nestedLoss, loss }
}

/** What the final test shows. `archive` has the same columns' scores in the working rows. */
export function conclude(choice: TestedChoice, archive: Archive, decision: Decision): Conclusion {
  const { test, columns, kept, truth, predictions, rows, nested } = choice
  const options = compareOptions(test, decision)
  const metrics = compareModels(truth, predictions, options).map(withChanceAtLeast)
  const compared = metrics.find(({ metric }) => metric === decision.metric) ?? metrics.at(0)
  const pooled = compared ? poolLosses(compared, choice, decision) : null
  const [outOfFoldAll, outOfFoldKept] = [columns, kept].map((set) => archive.predictions(set)[0])
  const outOfFold = { all: outOfFoldAll, kept: outOfFoldKept }
  const perClass = compareByClass(truth, predictions, options)
  const perClassWorking =
    test === 'sealed' ? compareByClass(archive.truth, outOfFold, { ...decision, refitted: true }) : []
  const subgroups = choice.subgroups.map((one) => ({
    column: one.column,
    ...compareSubgroups(decision.metric, truth, predictions, one, options),
  }))
  return {
    test,
    kept,
    dropped: without(columns, kept),
    rows,
    metrics,
    pooled,
    perClass,
    perClassWorking,
    subgroups,
    evidence: weighEvidence(nested ? [choice, nested] : [choice], archive, columns, decision),
    effectiveRows: isUnevenlyWeighted(truth) ? effectiveRows(truth) : null,
    headline: compared && {
      ...compared,
      judged: judgeLoss(
        (pooled ?? compared).loss,
        { ...compared, scores: [compared.all, compared.kept] },
        decision,
      ),
    },
    warnings: [
      ...warnOfMetric(compared, decision),
      ...warnOfCollapse(truth, metrics, archive.skill(kept)),
      ...(test === 'sealed' ? warnOfClasses(perClass, perClassWorking) : warnOfClasses([], perClass)),
      ...warnOfSubgroups(subgroups, decision),
    ],
  }
}
