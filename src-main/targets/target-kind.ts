import type { Diagnostics } from '../../src-shared/api/selection.ts'
import type { Task } from '../../src-shared/setup.ts'
import type { Link } from './link.ts'

/** For classes a value indexes `classes`; of two, the second is the positive one. No value is missing. */
export interface EncodedTarget {
  task: Task
  classes: string[] | null
  values: Float64Array
  /** What else each row's outcome holds, such as its exposure. They follow `values` wherever rows are taken. */
  extras?: Record<string, Float64Array>
  /** What was settled on the whole table and holds for any rows, such as the power of a deviance. */
  constants?: Record<string, number | string | number[] | string[]>
  /** Where there are several targets. `values` are then the first one's. */
  parts?: Part[]
}

export interface Part extends EncodedTarget {
  name: string
}

/** What predictions are scored against. */
export interface TargetRows {
  rows: number
  target: EncodedTarget
  weights: Float64Array | null
}

/** What a learner minimises on some training rows, each known by its place among them. */
export interface TrainingTarget {
  /** Class indices, or else a number that rises with the outcome: for squared error, (value − centre) / scale. */
  values: Float64Array
  /** With a mean of 1. */
  weights: Float64Array
  /** A prediction is the link of centre + scale × score. */
  link: Link
  centre: number
  scale: number
  /** The scores of the guess without columns. Its length is the count of scores in a row. */
  start: number[]
  /** 0 where the values are not classes. */
  classCount: number
  /** The loss is a log-likelihood only up to a factor, which a fit must estimate. Squared error needs no saying. */
  isDispersed?: boolean
  /** Under a log link: the variance rises with `power` of the mean. `offsets` are the logarithms of the exposures. */
  tweedie?: { power: number; actuals: Float64Array; offsets: Float64Array }
  /** What the link needs beside the scores. */
  cuts?: number[]
  /** Where a row has one score and the loss has parameters of its own: the same target, with those fitted to the scores. */
  given?(scores: ArrayLike<number>): TrainingTarget
  /** A row's unweighted loss. Writes its first and second derivative in each score; `gradient` may be `scores` itself. */
  loss(place: number, scores: Float64Array, gradient: Float64Array, curvature: Float64Array): number
}

export type RowLoss = (target: EncodedTarget, predictions: Float64Array, row: number) => number

/** Every index, and the catalog's `skillMetric`, is a share of this loss. */
type OwnLoss =
  | { rowLoss: RowLoss }
  /** For a loss with parameters that all the scored rows settle, such as a baseline hazard. */
  | { lossFittedTo(data: TargetRows, predictions: Float64Array): RowLoss }

/** All the arithmetic that depends on what is predicted. Predictions hold `outputs` numbers a row. */
export type TargetKind = OwnLoss & {
  outputs(target: EncodedTarget): number
  /** What a perfect prediction of the row would hold at `output`. */
  outcome(target: EncodedTarget, row: number, output: number): number
  /** A small share of the variance of the training values, times this, is that share of the loss. By default 1. */
  lossPerVariance?(target: EncodedTarget): number
  /** What an effect plot follows: one number of a row's prediction, or one for each class. By default the first. */
  readouts?(target: EncodedTarget): { class?: string; of(prediction: Float64Array): number }[]
  /** Where they are not the outcome less the prediction. */
  residuals?(data: TargetRows, predictions: Float64Array): Float64Array
  /** Whether the loss is the sum of the squared residuals, which allows closed forms. */
  isSquaredError: boolean
  /** Its link can ruin a target that is linear in its columns, so the blend also fits the outcomes as plain numbers. */
  needsPlainMember?: boolean
  /** The one prediction that suits `rows` best, which is what a model without columns gives. */
  guess(target: EncodedTarget, rows: Iterable<number>, weightOf: (row: number) => number): Float64Array
  /** The kinds of row that every split should hold its share of. Null where bands of the values serve. */
  strata(target: EncodedTarget): { count: number; ofRow: Float64Array } | null
  /** How many rows a learner has to learn from: of classes, those outside the commonest. */
  cases(target: EncodedTarget): number
  /** What an effect of a given size saves of the loss of `guess`, relative to the most favourable target. At most 1. */
  evenness(guess: Float64Array, target: EncodedTarget): number
  /** What the charts of a test set are drawn from. Every row must have a prediction. */
  diagnose(data: TargetRows, predictions: Float64Array, cutoff: number): Diagnostics
  /** `weights` follow `rows`, and have a mean of 1. */
  training(target: EncodedTarget, rows: Int32Array, weights: Float64Array): TrainingTarget
}
