import type { TestKind } from '../../src-shared/api/selection.ts'
import { deriveSeed } from '../compute/random.ts'
import type { Run } from '../compute/run.ts'
import type { Rivals, Truth } from '../evaluation/comparison.ts'
import { variablesNamed } from '../evaluation/cross-validation.ts'
import type { FittedModel, Learner, WeightSource } from '../learners/learner.ts'
import type { Dataset } from '../table/dataset.ts'

/** The one model that is described, exported, scored with and checked later. */
export interface FinalModel {
  learner: Learner
  /** The kept variables. `fit.inputs` names the file's columns behind them. */
  kept: string[]
  /** It takes repaired cells, and `fit.stored` names the repairs. */
  fit: FittedModel
  /** The rows that it was fitted on, with the removed variables too. */
  data: Dataset
  /** False only for a model of the first release, which was not fitted again with the sealed rows. */
  hasEveryRow: boolean
  /** Of two classes, the second is decided on above it. */
  cutoff: number
  /** The test that came before the refit. Nested predictions stand in where no row was sealed. */
  tested: { test: TestKind; truth: Truth; predictions: Rivals }
  /** For the working rows, and NaN where no fold tests one. */
  outOfFold: { truth: Truth; predictions: Float64Array }
}

/** The caller closes it. */
export const fitColumns = (
  { data, learner, seed }: { data: Dataset; learner: Learner; seed: number },
  variables: string[],
  run: Run,
  weights?: WeightSource,
): Promise<FittedModel> =>
  learner.fit(data, variablesNamed(data, variables), deriveSeed(seed, 'final model'), run, weights)
