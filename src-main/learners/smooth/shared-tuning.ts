import type { Sample } from '../sample.ts'
import type { Design } from './design.ts'
import { objectiveOf } from './objective.ts'
import type { SmoothFit } from './tuning.ts'

export type Tuned = Pick<SmoothFit, 'weights' | 'variances' | 'coefficients' | 'common'>

/** Tuning on every column is a fold's dearest work, so the first worker to finish it leaves the result for the others. */
export function sharedTuning(sample: Sample, design: Design, compute: () => Tuned): Tuned {
  const { start } = objectiveOf(sample).target
  const lengths = [2, design.rows, design.width, ...start.map(() => design.width)]
  const memory = sample.tunings[Number(design.blocks.some(({ basis }) => basis.bends > 0))]
  const flagBytes = 8
  const bytes = lengths.reduce((total, length) => total + 8 * length, flagBytes)
  if (bytes > memory.maxByteLength) return compute()
  memory.grow(bytes)
  let at = flagBytes
  const parts = lengths.map((length) => new Float64Array(memory, (at += 8 * length) - 8 * length, length))
  const isFilled = new Int32Array(memory, 0, 1)
  if (Atomics.load(isFilled, 0) === 0) {
    const { common, weights, variances, coefficients } = compute()
    // Two workers may both fill it: they write the same bytes.
    ;[common, weights, variances, ...coefficients].forEach((part, place) => parts[place].set(part))
    Atomics.store(isFilled, 0, 1)
  }
  const [common, weights, variances, ...coefficients] = parts.map((part) => Float64Array.from(part))
  return { common: [...common], weights, variances, coefficients }
}
