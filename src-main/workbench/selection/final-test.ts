import type { Nested } from '../../../src-shared/api/selection.ts'
import type { Departures, Warning } from '../../../src-shared/selection-facts.ts'
import { range } from '../../compute/statistics.ts'
import { Archive } from '../../evaluation/archive.ts'
import { mapRivals, type Rivals } from '../../evaluation/comparison.ts'
import { fitColumns } from '../../final-model/final-model.ts'
import type { Learner } from '../../learners/learner.ts'
import type { ModelParameters } from '../../learners/stored-model.ts'
import { isAutomatic } from '../../selection/departures.ts'
import { nestedPredictions, predictFoldChoices, validateNested } from '../../selection/nested.ts'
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
  /** Of the chosen columns' model, where one was tested. */
  parameters?: ModelParameters
}

/** Fits both models on the working rows, and predicts the sealed ones. `learner` is for the chosen columns. */
export async function testOnSealed(wizard: Wizard, learner: Learner, chosen: string[]): Promise<FinalTest> {
  const { project, run } = wizard.context
  const { working, sealed } = project.study()
  run.progress({ stage: 'Fitting the models to test', done: 0, total: 1 })
  const { problem } = wizard.search
  async function predict(learner: Learner, columns: string[]) {
    const model = await fitColumns({ ...problem, learner }, columns, run, { shuffle: problem.repeats[0] })
    return { values: await model.predictDataset(sealed, run).finally(model.close), stored: model.stored }
  }
  const [all, kept] = await Promise.all([
    predict(problem.learner, columnsOf(wizard.record)),
    predict(learner, chosen),
  ])
  const baseline = guessesFor(sealed.rows, guessFrom(working))
  const predictions = { baseline, all: all.values, kept: kept.values }
  return { tested: sealed, predictions, folds: null, warnings: [], parameters: kept.stored?.parameters }
}

export async function testInFolds(
  wizard: Wizard,
  learner: Learner,
  departures: Departures,
  count: number,
): Promise<FinalTest> {
  const decision = wizard.requireDecision()
  const { search } = wizard
  const { data } = search.problem
  const outer = new Archive(data, decision.cutoff)
  const folds = await validateNested(search, decision, count, outer, wizard.context.run, departures)
  const predictions = nestedPredictions(outer, columnsOf(wizard.record), folds)
  if (learner.name !== search.problem.learner.name)
    predictions.kept = await predictFoldChoices(
      { ...search.problem, learner },
      count,
      folds,
      wizard.context.run,
    )
  const outputs = outputsOf(data.target)
  const isTested = (row: number) => !Number.isNaN(predictions.baseline[row * outputs])
  const warnings: Warning[] = []
  if (!isAutomatic(departures)) warnings.push({ code: 'not-automatic', ...departures })
  return {
    tested: takeRows(
      { ...data, target: wizard.context.project.study().recorded },
      range(data.rows).filter(isTested),
    ),
    predictions: mapRivals(predictions, (all) => all.filter((_, at) => isTested(Math.floor(at / outputs)))),
    folds,
    warnings,
  }
}
