import type { TotalSource } from '../../src-shared/catalog/learners.ts'
import type { LearnerName } from '../../src-shared/setup.ts'
import { fingerprint } from '../compute/fingerprint.ts'
import type { Matrix } from '../compute/matrices.ts'
import type { Run } from '../compute/run.ts'
import type { Dataset } from '../table/dataset.ts'
import type { Fold } from '../table/splits.ts'
import type { ModelParameters, StoredModel } from './stored-model.ts'
import type { Model } from '../models/model.ts'

/** Indices into a dataset's `variables`, in any order. */
export type Subset = readonly number[]

export interface CrossFitRequest {
  data: Dataset
  /** No row is tested twice, and some may not be tested at all. Keep one array for many calls: bins go with it. */
  folds: readonly Fold[]
  subsets: readonly Subset[]
  seed: number
  /** The place of the one fold whose predictions are wanted. A learner may give the others' too. */
  only?: number
}

/**
 * Takes the predictions for `subsets[index]`: `outputsOf(data.target)` numbers for each row of the dataset, and NaN
 * for a row that no fold tests. Subsets finish in any order.
 */
export type Deliver = (index: number, predictions: Float64Array) => void

/** What one fit in a fold tells. */
export interface Weighing {
  /** For the fold's test rows. */
  predictions: Float64Array
  /** Each variable's total index without a refit, as a share of the training rows' loss. They follow the subset, with NaN for one that missed the shortlist. */
  totals: Partial<Record<TotalSource, Float64Array>>
  /** Of a blend: the weight of its trees, in all the folds together. */
  treeWeight?: number
}

export interface WeighingRequest extends CrossFitRequest {
  /** One for each fold. */
  subsets: readonly Subset[]
}

/** One fold's ridge regression on any of its variables. Column 0 is the target, and column 1 the intercept. */
export interface Moments {
  /** The weighted products of the columns on the training rows, with the penalties on the diagonal. */
  training: Matrix
  /** The same on the test rows, without penalties, and in the target's own units. */
  tested: Matrix
  /** For each variable, its columns. */
  columns: number[][]
}

export interface ClosedForm {
  /** About how many columns each of the dataset's variables has. */
  widths: number[]
  /** For each fold. */
  moments(folds: readonly Fold[], variables: Subset, run: Run): Promise<Moments[]>
}

export interface FittedModel extends Model {
  /** Null where the model lives in another program. */
  stored: StoredModel | null
  /** `outputsOf(data.target)` numbers a row. `data` has the features that the model was fitted on. */
  predictDataset(data: Dataset, run: Run): Promise<Float64Array>
}

/** What spares a blend new inner folds: the weights of a model `like` it, or folds of its rows that are in use already. */
export interface WeightSource {
  like?: ModelParameters
  shuffle?: Pick<CrossFitRequest, 'folds' | 'seed'>
}

export interface Learner {
  name: LearnerName
  /** Raise it with any change to the predictions, or projects will mix saved results with new ones. */
  version: number
  /** As JSON. */
  settings: object
  /** Of the name, the version and the settings. */
  fingerprint: string
  /** Whether a subset's fit also depends on the dataset's other columns. */
  readsEveryColumn?: boolean
  /** Whether it spares the other folds' fits when one is wanted. */
  heedsOnly?: boolean
  /** For budgets: about the milliseconds of one fit to all of `data` on one core, from its shape alone. */
  relativeCost(data: Dataset): number
  /**
   * Call it through `crossFit`, which caches, reports progress and never passes an empty subset. A subset's
   * predictions must not depend on what else is asked for.
   */
  predictOutOfFold(request: CrossFitRequest, run: Run, deliver: Deliver): Promise<void>
  /** Where a fit can tell which variables it needs least. The requests are shuffles of the same rows. */
  weigh?(requests: WeighingRequest[], run: Run): Promise<Weighing[][]>
  /** Where every subset's errors follow from a few matrices, once the penalties are fixed. */
  closedForm?(data: Dataset): ClosedForm | null
  /** Fits to every row of `data`. */
  fit(data: Dataset, variables: Subset, seed: number, run: Run, weights?: WeightSource): Promise<FittedModel>
}

export const identityOf = (name: LearnerName, version: number, settings: object) => ({
  name,
  version,
  settings,
  fingerprint: fingerprint(name, version, settings),
})
