import { predictsProbabilities } from '../../src-shared/catalog/targets.ts'
import { highest, sum } from '../compute/statistics.ts'
import { outputsOf, type Dataset, type Target } from '../table/dataset.ts'
import { kindOf } from '../targets/kinds.ts'
import { predictionsByPart, sideBySide } from '../targets/parts.ts'

export interface PredictionPacker {
  /** Of what `pack` gives. */
  length: number
  pack(predictions: Float64Array): Float64Array
  unpack(packed: Float64Array): Float64Array
}

function packerOfParts(rows: number, parts: Target[]): PredictionPacker {
  const packers = parts.map((target) => predictionPacker({ rows, target }))
  return {
    length: sum(packers.map(({ length }) => length)),
    pack: (predictions) =>
      sideBySide(
        predictionsByPart(parts, predictions).map((own, part) => packers[part].pack(own)),
        1,
      ),
    unpack(packed) {
      let end = 0
      return sideBySide(
        packers.map(({ length, unpack }) => unpack(packed.subarray(end, (end += length)))),
        rows,
      )
    },
  }
}

/**
 * Predictions as float32, two to a cache number, and one a row for two classes. Under squared error they are measured
 * from the middle of the target's range in units of that range, so a target far from zero loses no precision.
 */
export function predictionPacker({ rows, target }: Pick<Dataset, 'rows' | 'target'>): PredictionPacker {
  if (target.parts) return packerOfParts(rows, target.parts)
  const outputs = outputsOf(target)
  const isBounded = predictsProbabilities(target)
  const binary = isBounded && outputs === 2
  const count = binary ? rows : rows * outputs
  const isShifted = !isBounded && kindOf(target).isSquaredError
  const low = isShifted ? target.values.reduce((a, b) => Math.min(a, b)) : 0
  const high = isShifted ? highest(target.values) : 0
  const centre = (low + high) / 2
  const unit = high - low || 1
  return {
    length: Math.ceil(count / 2),
    pack(predictions) {
      const packed = new Float32Array(count + (count % 2))
      for (let i = 0; i < count; i++) packed[i] = (predictions[binary ? 2 * i + 1 : i] - centre) / unit
      return new Float64Array(packed.buffer)
    },
    unpack(packed) {
      const values = new Float32Array(packed.buffer, packed.byteOffset, count)
      const predictions = new Float64Array(rows * outputs)
      for (let i = 0; i < count; i++) {
        if (binary) predictions[2 * i] = 1 - (predictions[2 * i + 1] = values[i])
        else predictions[i] = centre + unit * values[i]
      }
      return predictions
    },
  }
}
