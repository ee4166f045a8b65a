import type { Decision } from '../../src-shared/api/selection.ts'
import type { Conclusion, Evidence } from '../../src-shared/selection-facts.ts'
import { without } from '../compute/without.ts'
import type { Archive } from '../evaluation/archive.ts'
import {
  compareByClass,
  compareModels,
  compareSubgroups,
  predicts,
  standingOf,
  type Rivals,
  type Subgroups,
  type Truth,
} from '../evaluation/comparison.ts'
import { pairedInterval } from '../evaluation/intervals.ts'
import { ordersRows } from '../evaluation/rare-class.ts'
import { rowLosses } from '../targets/kinds.ts'
import { noiseLevel } from './stop.ts'
import {
  toleranceFor,
  warnOfClasses,
  warnOfCollapse,
  warnOfCutoff,
  warnOfMetric,
  warnOfSubgroups,
} from './warnings.ts'

/** `all` names every column: the one set in the archive whose score no choice has flattered. */
function weighEvidence(
  truth: Truth,
  sealed: Rivals,
  archive: Archive,
  all: string[],
  level: number,
): Evidence {
  const guessing = rowLosses(truth, sealed.baseline)
  const gainOf = (predicted: Float64Array, at: number) => {
    const saved = rowLosses(truth, predicted).map((error, row) => guessing[row] - error)
    return pairedInterval(truth, saved, at)
  }
  const models = [sealed.all, sealed.kept]
  // On its own word the sealed test must meet the stricter level, since it gets two tries.
  const needed = archive.gain(all, level).low > 0 ? level : noiseLevel(level)
  if (models.some((one) => predicts(gainOf(one, needed), () => ordersRows(truth, one, sealed.baseline))))
    return 'predicts'
  const isPlausible = models.some((one) => gainOf(one, level).high > 0)
  const hasSignal = predicts(archive.gain(all, noiseLevel(level)), () => archive.ordersRows(all))
  return isPlausible && hasSignal ? 'unconfirmed' : 'nothing'
}

/** A choice of columns, and its models' predictions for the sealed rows. */
export interface SealedTest {
  columns: string[]
  kept: string[]
  truth: Truth
  predictions: Rivals
  /** As it was before the sealed rows were seen. */
  cutoff: number
  subgroups: (Subgroups & { column: string })[]
}

/** What the sealed test shows. `archive` has the same columns' scores in the working rows. */
export function conclude(test: SealedTest, archive: Archive, decision: Decision): Conclusion {
  const { columns, kept, truth, predictions } = test
  const metrics = compareModels(truth, predictions, decision)
  const compared = metrics.find(({ metric }) => metric === decision.metric) ?? metrics.at(0)
  const [outOfFoldAll, outOfFoldKept] = [columns, kept].map((set) => archive.predictions(set)[0])
  const outOfFold = { all: outOfFoldAll, kept: outOfFoldKept }
  const figures = {
    kept,
    dropped: without(columns, kept),
    rows: truth.rows,
    metrics,
    perClass: compareByClass(truth, predictions, decision),
    perClassWorking: compareByClass(archive.truth, outOfFold, { ...decision, refitted: true }),
    subgroups: test.subgroups.map((subgroups) => ({
      column: subgroups.column,
      ...compareSubgroups(decision.metric, truth, predictions, subgroups, decision),
    })),
  }
  return {
    ...figures,
    evidence: weighEvidence(truth, predictions, archive, columns, decision.level),
    headline: compared && {
      ...compared,
      standing: standingOf(compared.loss, toleranceFor(compared.metric, decision)),
    },
    warnings: [
      ...warnOfMetric(compared, decision),
      ...warnOfCutoff(truth, test.cutoff, decision.cutoff),
      ...warnOfCollapse(truth, metrics, archive.skill(kept)),
      ...warnOfClasses(figures.perClass, figures.perClassWorking),
      ...warnOfSubgroups(figures.subgroups, decision),
    ],
  }
}
