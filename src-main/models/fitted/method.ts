import type { Sample } from './sample.ts'
import type { ModelParameters } from './stored-model.ts'

/** The part of a built-in learner that runs in a worker. `features` are never empty, and are sorted by name. */
export interface Method {
  /** Predictions for the sample's test rows. `wider`, where given, holds `features` and serves many such calls. */
  predict(sample: Sample, features: readonly number[], seed: number, wider?: readonly number[]): Float64Array
  fit(sample: Sample, features: readonly number[], seed: number): ModelParameters
}
