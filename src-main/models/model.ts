import type { Column, Table } from '../table/table.ts'

/** Any model, built in or wrapped, behind one batch call. */
export interface Model {
  /** Names the model and its wrapping in cache keys. */
  fingerprint: string
  /** The table's columns that the model reads. */
  inputs: Column['name'][]
  /** Null for regression. */
  classes: string[] | null
  /** Where it predicts several targets: what each of a row's numbers is. */
  outputs?: string[]
  /** Finds its inputs in `batch` by name. */
  predict(batch: Table, signal: AbortSignal): Promise<Predictions>
  /**
   * A short cut for sums of trees. For each row and each subset of the variables, as a bit mask: the mean over the
   * background of the prediction with the subset's cells from the row. Null where the model is no such sum.
   */
  subsetMeans?(request: SubsetMeansRequest, signal: AbortSignal): Promise<Float64Array | null>
  close(): Promise<void>
}

/** The names of a row's numbers; null where it has one. */
export const outputNames = ({ outputs, classes }: Pick<Model, 'outputs' | 'classes'>): string[] | null =>
  outputs ?? classes

export const widthOf = (model: Pick<Model, 'outputs' | 'classes'>): number => outputNames(model)?.length ?? 1

export interface SubsetMeansRequest {
  rows: Table
  background: Table
  /** The columns of each variable. */
  variables: Column['name'][][]
  /** The outputs whose sum is wanted. */
  outputs: number[]
}

/** Row by row: one value, or one number for each of the model's classes. */
export interface Predictions {
  values: Float64Array
  /** Where the model has them: `values` is their softmax, and losses taken from them do not saturate. */
  logits: Float64Array | null
}
