import type { Task, TestOn } from '../../src-shared/setup.ts'
import { sharedFloat64, sharedInt32 } from '../compute/shared-arrays.ts'
import { kindOf, mapRows } from '../targets/kinds.ts'
import type { EncodedTarget } from '../targets/target-kind.ts'

/** How one input of a learner is made from a column. It is enough to make the same input from another file. */
export interface FeatureSpec {
  name: string
  column: string
  /** The category names, or null for a number. */
  levels: string[] | null
  datePart: 'days' | 'month' | 'weekday' | null
}

/** NaN is missing. A category's value indexes `levels`. */
export interface Feature extends FeatureSpec {
  values: Float64Array
  /** Under a monotone constraint: 1 where the prediction may only rise with it, and -1 where it may only fall. */
  direction?: 1 | -1
}

/** What is kept or removed as a whole: a column, or a named group of columns. */
export interface Variable {
  name: string
  features: number[]
}

export interface Target extends EncodedTarget {
  name: string
  /** Why it has its task, where the analyst named none. Follows "because". */
  reason?: string | null
  /** The other tasks that it may well have, where its own was worked out. */
  rivals?: Task[]
  /** The column that each of `extras` is read from. With `levels` its values index them, and else they are numbers. */
  sources?: Record<string, Pick<FeatureSpec, 'column' | 'levels'>>
  parts?: Target[]
}

/** The table's columns that a target is read from. */
export const columnsOfTarget = ({ name, sources = {}, parts }: Target): string[] => [
  ...new Set(
    parts?.flatMap(columnsOfTarget) ?? [name, ...Object.values(sources).map(({ column }) => column)],
  ),
]

/** The rows and columns that are studied. The arrays are in shared memory, so workers get them without a copy. */
export interface Dataset {
  rows: number
  /** Each row's place in the imported table. */
  tableRows: Int32Array
  features: Feature[]
  variables: Variable[]
  target: Target
  weights: Float64Array | null
  /** Rows with one code stay on one side of every split, unless later rows are tested. */
  groups: Int32Array | null
  times: Float64Array | null
  /** Where there are both groups and times. */
  testOn?: TestOn
}

/** A prediction has this many numbers a row: one value, or a probability for each class. */
export const outputsOf = (target: EncodedTarget): number => kindOf(target).outputs(target)

export const featuresOf = (data: Dataset, variables: readonly number[]): number[] =>
  variables.flatMap((variable) => data.variables[variable].features).sort((a, b) => a - b)

/** The table's columns behind these features, each once. By default behind all. */
export const columnsBehind = (
  { features }: Dataset,
  places: Iterable<number> = features.keys(),
): string[] => [...new Set(Array.from(places, (place) => features[place].column))]

export function takeRows(data: Dataset, rows: ArrayLike<number>): Dataset {
  function gather<Values extends Float64Array | Int32Array>(from: Values, into: Values): Values {
    for (let i = 0; i < rows.length; i++) into[i] = from[rows[i]]
    return into
  }
  const numbers = (values: Float64Array) => gather(values, sharedFloat64(rows.length))
  const codes = (values: Int32Array) => gather(values, sharedInt32(rows.length))
  // One buffer for all: sending a message to a worker takes time as the square of its count of shared buffers.
  const cells = sharedFloat64(rows.length * data.features.length)
  const roomOf = (place: number) => cells.subarray(place * rows.length, (place + 1) * rows.length)
  return {
    rows: rows.length,
    tableRows: codes(data.tableRows),
    features: data.features.map((feature, place) => ({
      ...feature,
      values: gather(feature.values, roomOf(place)),
    })),
    variables: data.variables,
    target: mapRows(data.target, numbers),
    weights: data.weights && numbers(data.weights),
    groups: data.groups && codes(data.groups),
    times: data.times && numbers(data.times),
    testOn: data.testOn,
  }
}
