import type { Nested } from '../../../src-shared/api/selection.ts'
import type { Departures, Warning } from '../../../src-shared/selection-facts.ts'
import { range } from '../../compute/statistics.ts'
import { Archive } from '../../evaluation/archive.ts'
import { mapRivals, type Rivals } from '../../evaluation/comparison.ts'
import type { FittedModel } from '../../learners/learner.ts'
import { isAutomatic } from '../../selection/departures.ts'
import { nestedPredictions, validateNested } from '../../selection/nested.ts'
import { outputsOf, takeRows, type Dataset } from '../../table/dataset.ts'
import { guessesFor, guessFrom } from '../../targets/kinds.ts'
import { columnsOf } from './record.ts'
import type { Wizard } from './wizard.ts'

/** The rows that judge a final choice, and what was predicted for them. */
export interface FinalTest {
  tested: Dataset
  predictions: Rivals
  /** Null where the rows were sealed. */
  folds: Nested['folds'] | null
  warnings: Warning[]
}

export async function testOnSealed(
  { context: { project, run } }: Wizard,
  full: FittedModel,
  reduced: FittedModel,
): Promise<FinalTest> {
  const { working, sealed } = project.study()
  const [all, kept] = await Promise.all([full, reduced].map((model) => model.predictDataset(sealed, run)))
  const baseline = guessesFor(sealed.rows, guessFrom(working))
  return { tested: sealed, predictions: { baseline, all, kept }, folds: null, warnings: [] }
}

export async function testInFolds(wizard: Wizard, departures: Departures, count: number): Promise<FinalTest> {
  const decision = wizard.requireDecision()
  const { search } = wizard
  const { data } = search.problem
  const isByExplainer = search.ordering === 'cxplain'
  const repeatable: typeof search = isByExplainer ? { ...search, ordering: 'sobol', ranking: null } : search
  const outer = new Archive(data, decision.cutoff)
  const folds = await validateNested(repeatable, decision, count, outer, wizard.context.run, departures)
  const predictions = nestedPredictions(outer, columnsOf(wizard.record), folds)
  const outputs = outputsOf(data.target)
  const isTested = (row: number) => !Number.isNaN(predictions.baseline[row * outputs])
  const warnings: Warning[] = []
  if (!isAutomatic(departures)) warnings.push({ code: 'not-automatic', ...departures })
  if (isByExplainer) warnings.push({ code: 'other-ordering' })
  return {
    tested: takeRows(data, range(data.rows).filter(isTested)),
    predictions: mapRivals(predictions, (all) => all.filter((_, at) => isTested(Math.floor(at / outputs)))),
    folds,
    warnings,
  }
}
