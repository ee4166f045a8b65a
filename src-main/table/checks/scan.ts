import type { DataSetup } from '../../../src-shared/setup.ts'
import { createRandom, randomIndex } from '../../compute/random.ts'
import { without } from '../../compute/without.ts'
import { cellValue, tally, type Tally } from '../columns.ts'
import type { Target } from '../dataset.ts'
import type { Column } from '../table.ts'

const cellsPerScan = 1_500_000

/** A column as the checks see it: on a sample where the table is large, so that they take no time. */
export interface Scanned {
  column: Column
  /** Of the sampled rows. */
  values: Float64Array
  seen: Tally
}

export interface Scene {
  setup: DataSetup
  /** Every row that is studied. */
  rows: Int32Array
  /** The sampled places in `rows`, ascending. */
  sample: Int32Array
  features: Scanned[]
  time: Column | null
  /** Its values follow `rows`. */
  target: Target | null
}

/** One place from each of equal stretches. The draw ignores the setup's seed, since a warning should not depend on it. */
export function samplePlaces(rows: number, columns: number): Int32Array {
  const size = Math.min(rows, 20_000, Math.max(1000, Math.floor(cellsPerScan / Math.max(1, columns))))
  const random = createRandom(0)
  const startOf = (stretch: number) => Math.floor((stretch * rows) / size)
  return Int32Array.from(
    { length: size },
    (_, at) => startOf(at) + randomIndex(random, startOf(at + 1) - startOf(at)),
  )
}

export function scan(column: Column, rows: Int32Array, sample: Int32Array): Scanned {
  const values = new Float64Array(sample.length)
  for (let at = 0; at < sample.length; at++) values[at] = cellValue(column, rows[sample[at]])
  return { column, values, seen: tally(values) }
}

/** `several` is what the label calls more than one column. */
export const ignoring = (columns: string[], several: string, { ignore, keep }: DataSetup) => ({
  label: `Ignore ${columns.length === 1 ? columns[0] : several}`,
  patch: { ignore: [...ignore, ...columns], keep: without(keep, columns) },
})

/** The words of a name, in lower case: "customerID" gives customer and id. */
export const wordsOf = (name: string): string[] =>
  name
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .toLowerCase()
    .match(/\p{L}+|#/gu) ?? []

/** What pandas calls the index of filtered or sorted rows in a Parquet file. */
const pandasIndex = /^__index_level_\d+__$/

/** What trials call their patients' numbers, in lower case and without separators. */
export const patientKey =
  /^(?:(?:p|pt|pat|s|subj|subject|usubj|case|study|record)(?:id|no|num)|patient|subject|case|obs|mrn)$/

export function isNamedLikeAnId(name: string): boolean {
  const words = wordsOf(name)
  const last = words.at(-1) ?? ''
  const isCounter =
    /^(?:no|nr|number|num|#|index|key|code)$/.test(last) && !/^(?:of|per)$/.test(words.at(-2) ?? '')
  return (
    words[0] === 'id' ||
    pandasIndex.test(name) ||
    /^(?:id|uuid|guid|(?:user|cust|customer|patient|row)id|unnamed)$/.test(last) ||
    isCounter
  )
}
