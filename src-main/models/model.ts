import type { Column, Table } from '../table/table.ts'

/** Any model, built in or wrapped, behind one batch call. */
export interface Model {
  /** Names the model and its wrapping in cache keys. */
  fingerprint: string
  /** The table's columns that the model reads. */
  inputs: Column['name'][]
  /** Null for regression. */
  classes: string[] | null
  /** Finds its inputs in `batch` by name. */
  predict(batch: Table, signal: AbortSignal): Promise<Predictions>
  close(): Promise<void>
}

/** Row by row: one value, or one number for each of the model's classes. */
export interface Predictions {
  values: Float64Array
  /** Where the model has them: `values` is their softmax, and losses taken from them do not saturate. */
  logits: Float64Array | null
}
