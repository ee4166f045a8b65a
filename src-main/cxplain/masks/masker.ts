import type { Column } from '../../table/table.ts'

/** A row of a table with some of its features masked. */
export interface Variant {
  row: number
  masked: readonly number[]
  /** Which of the sampled replacements to use. */
  draw: number
}

/** How features are taken out of one table's rows. A feature is a column, a group, a block of pixels or a word. */
export interface Masker {
  /** Names the features and their replacements in cache keys. */
  fingerprint: string
  draws: number
  /** About how many numbers a variant takes, which bounds a batch. */
  valuesPerRow: number
  featureCount(row: number): number
  /** False where the row already has the replacement's value, so that the model need not be asked. */
  changes(row: number, feature: number, draw: number): boolean
  /** The columns that masking touches, with a row for each variant. The next call overwrites them. */
  build(variants: readonly Variant[]): Column[]
}
