import { badModel } from '../../src-shared/errors.ts'
import { fingerprint } from '../compute/fingerprint.ts'
import { range, softmaxRows } from '../compute/statistics.ts'
import type { Target } from '../table/dataset.ts'
import { levelFinder } from '../table/features.ts'
import { quoted, quotedList } from '../table/wording.ts'
import type { Model, Predictions } from './model.ts'
import type { Binding } from './binding.ts'
import { calibratedLogits } from './margins.ts'
import { areProbabilities, notProbabilities } from './plan-outputs.ts'
import { type RawOutput } from './runtime.ts'
import type { ModelSource } from './source.ts'

function withFirstClass(seconds: Float64Array, firstOf: (second: number) => number): Float64Array {
  const pairs = new Float64Array(2 * seconds.length)
  for (let row = 0; row < seconds.length; row++) {
    pairs[2 * row] = firstOf(seconds[row])
    pairs[2 * row + 1] = seconds[row]
  }
  return pairs
}

function predictionsOf({ output, classes, calibration }: Binding, raw: RawOutput, rows: number): Predictions {
  const outputs = classes?.length ?? 1
  const width = raw.values.length / rows
  if (rows === 0) return { values: raw.values, logits: null }
  if (width !== outputs && !(width === 1 && outputs === 2))
    throw badModel(
      `The model gave ${width} numbers for each row, not the ${outputs} that it was wrapped with: wrap it again.`,
    )
  if (!classes)
    return { values: raw.values.map((value) => (Number.isFinite(value) ? value : NaN)), logits: null }
  if (output === 'probabilities' && !areProbabilities(raw.values, width)) {
    const rowAt = (row: number) => raw.values.subarray(row * width, (row + 1) * width)
    throw notProbabilities(rowAt(range(rows).find((row) => !areProbabilities(rowAt(row), width)) as number))
  }
  if (output === 'margins') {
    const margins = width === 1 ? withFirstClass(raw.values, (second) => -second) : raw.values
    if (!calibration) return { values: margins, logits: null }
    const logits = calibratedLogits(calibration, margins)
    return { values: softmaxRows(logits.slice(), outputs), logits }
  }
  const own = output === 'logits' ? raw.values : raw.logits
  if (own) {
    const logits = width === 1 ? withFirstClass(own, () => 0) : own
    return { values: softmaxRows(logits.slice(), outputs), logits }
  }
  // Sums in 32 bits can stray a little past 0 and 1.
  const values = raw.values.map((value) => Math.min(1, Math.max(0, value)))
  return { values: width === 1 ? withFirstClass(values, (second) => 1 - second) : values, logits: null }
}

/** Such a model's predictions are its margins as they are, so nothing may take them for probabilities. */
export const givesMargins = ({ output, calibration }: Binding): boolean =>
  output === 'margins' && !calibration

export function boundModel(source: ModelSource, binding: Binding): Model {
  const { inputs, classes } = binding
  return {
    fingerprint: fingerprint(source.fingerprint, binding),
    inputs: [...new Set(inputs.map(({ column }) => column))],
    classes,
    predict: async (batch, signal) =>
      predictionsOf(binding, await source.run(binding, batch, signal), batch.rows),
    subsetMeans: async (request, signal) => (await source.subsetMeans?.(binding, request, signal)) ?? null,
    close: () => source.close(),
  }
}

/** For each of the model's classes, its place among the target's. Null for regression. */
export function placesInTarget(
  own: string[] | null,
  target: Pick<Target, 'name' | 'classes'>,
): number[] | null {
  const { name, classes } = target
  if (!own && !classes) return null
  if (!own || !classes) {
    const [predicts, held, task] = own
      ? ['classes', 'a number', 'classification']
      : ['a number', 'classes', 'regression']
    throw badModel(
      `The model predicts ${predicts}, but the target ${quoted(name)} is taken as ${held}: set the task to ${task}, or check the target.`,
    )
  }
  const places = own.map(levelFinder(classes))
  if (places.some(Number.isNaN))
    throw badModel(
      `The model's classes are ${quotedList(own)}, but those of ${quoted(name)} are ${quotedList(classes)}: name the class of each of the model's outputs, or check the target.`,
    )
  return places
}

/** The model with its outputs in the order of `classes`. Outputs with one place are added up. */
export function reordered(model: Model, classes: string[], places: number[]): Model {
  const isPermutation = places.length === classes.length && new Set(places).size === classes.length
  if (isPermutation && places.every((place, index) => place === index)) return { ...model, classes }
  function move(from: Float64Array): Float64Array {
    const rows = from.length / places.length
    const moved = new Float64Array(rows * classes.length)
    for (let row = 0; row < rows; row++)
      for (let k = 0; k < places.length; k++)
        moved[row * classes.length + places[k]] += from[row * places.length + k]
    return moved
  }
  return {
    fingerprint: fingerprint(model.fingerprint, places),
    inputs: model.inputs,
    classes,
    async predict(batch, signal) {
      const { values, logits } = await model.predict(batch, signal)
      return { values: move(values), logits: logits && isPermutation ? move(logits) : null }
    },
    async subsetMeans(request, signal) {
      const outputs = range(places.length).filter((own) => request.outputs.includes(places[own]))
      return (await model.subsetMeans?.({ ...request, outputs }, signal)) ?? null
    },
    close: model.close,
  }
}
