import type { Subset, Weighing } from './learner.ts'
import type { Sample } from './sample.ts'
import type { ModelParameters } from './stored-model.ts'

export interface FoldFit {
  /** For the sample's test rows. */
  predictions: Float64Array
  /** Where it is known: the features without any of which the fit might have differed. */
  touched?: number[]
}

/** The part of a built-in learner that runs in a worker. `features` are never empty, and are sorted by name. */
export interface Method {
  predict(sample: Sample, features: readonly number[], seed: number): FoldFit
  weigh?(sample: Sample, variables: Subset, seed: number): Weighing & FoldFit
  fit(sample: Sample, features: readonly number[], seed: number): ModelParameters
}
