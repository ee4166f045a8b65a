import { badModel, WinnowError } from '../../src-shared/errors.ts'
import type { OutputKind } from '../../src-shared/wrapping.ts'

/** One cell that a model reads from each row. */
export interface InputSpec {
  name: string | null
  /** A `category` is a number that codes a category. `any` takes a cell as it is. */
  kind: 'number' | 'text' | 'category' | 'any'
  /** The categories that it knows, in the order of their codes, where the model recorded them. */
  levels?: string[]
  /** The highest code that the model was seen to test. */
  highestCode?: number
  /** The lowest and the highest value in training, where the model recorded them. */
  range?: [number, number]
  /** Trees split it at several places, so it is no flag of 0 and 1. */
  isMeasure?: boolean
  /** The text that this input knows as a gap. */
  missingText?: string
}

/** What a model says about itself. Null is what it leaves open. */
export interface Signature {
  summary: string
  inputs: InputSpec[] | null
  /** For a model that takes one tensor of numbers: its axes, without the batch. */
  shape: (number | null)[] | null
  classes: string[] | null
  output: OutputKind | null
  /** What its outputs are if they turn out not to be probabilities; by default logits. */
  scores?: 'margins'
  /** Lists of categories in the order of their inputs, where the model does not say which inputs those are. */
  unplacedLevels?: string[][]
  /** A category without levels was trained on the column's own numbers, not on their ranks. */
  codesAreNumbers?: boolean
  /** Its inputs are known to carry the columns' names unchanged. */
  keepsNames?: boolean
  /** Winnow's own export, whose table pandas never read. */
  isWinnows?: boolean
  canFit?: boolean
  notes: string[]
}

/** The cells of one input. Null and NaN are gaps. */
export type Cells = Float64Array | (string | null)[]

export interface Feed {
  rows: number
  /** One entry for each input; or whole images, row after row, in the order that the model reads them. */
  cells: Cells[] | Float32Array
  /** `Signature.shape` with no axis left open. */
  shape: number[] | null
}

/** Row by row, before it is known what the numbers mean. */
export interface RawOutput {
  values: Float64Array
  /** What the model's own last softmax or sigmoid was given. */
  logits: Float64Array | null
}

/** A model of any format, loaded. */
export interface Runtime {
  signature: Signature
  run(feed: Feed): Promise<RawOutput>
  release(): Promise<void>
}

export interface ModelFile {
  /** As the model refers to it. The first file is the model itself. */
  name: string
  bytes: Uint8Array
}

export const damagedModel = (format: string, cause: string): WinnowError =>
  badModel(`The ${format} model is cut short or damaged (${cause}): copy or export it again.`)

export const unsupportedModel = (format: string, what: string): WinnowError =>
  badModel(`The ${format} model has ${what}, which is not supported: wrap it as a command instead.`)

/** Far above any table that can be imported, and low enough that a damaged count cannot exhaust memory. */
export const mostInputs = 1_000_000

export const textOf = (bytes: Uint8Array): string => new TextDecoder().decode(bytes)

/** XGBoost and Python write NaN and Infinity, which JSON lacks, in their lists of numbers. */
export const parseLooseJson = (text: string): unknown =>
  JSON.parse(
    text.replace(/(NaN|-?Infinity)(?=\s*[,\]])(?<=[[,]\s*\1)/g, (word) =>
      word === 'NaN' ? 'null' : word.replace('Infinity', '1e308'),
    ),
  )
