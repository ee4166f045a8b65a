import { sum } from '../../compute/statistics.ts'
import { predictMembers } from '../../networks/simd/member.ts'
import type { Inputs, MlpArchitecture } from '../../networks/types.ts'
import type { Predictions } from '../../models/model.ts'
import { applyLink } from '../../targets/link.ts'
import { encode, widthOf } from './encoding.ts'
import type { MlpParameters } from './parameters.ts'

export type MlpShape = Omit<MlpParameters, 'weights'>

export const architectureOf = ({ encodings, hidden, output }: MlpShape): MlpArchitecture => ({
  kind: 'mlp',
  inputs: sum(encodings.map(widthOf)),
  hidden,
  outputs: 'classes' in output ? output.classes : 1,
})

export function predictEncoded(shape: MlpShape, weights: Float32Array, inputs: Inputs): Predictions {
  const { output } = shape
  // Under `squared` the outputs come as they are, so that the softmax can be taken in float64.
  const [outputs] = predictMembers(
    { architecture: architectureOf(shape), loss: 'squared', members: 1, weights },
    inputs,
  )
  const scores = new Float64Array(outputs)
  return 'classes' in output
    ? applyLink('softmax', scores, output.classes)
    : applyLink(
        'identity',
        scores.map((score) => output.centre + output.scale * score),
        1,
      )
}

export const predictMlp = (parameters: MlpParameters, columns: Float64Array[], rows: number): Predictions =>
  predictEncoded(
    parameters,
    new Float32Array(parameters.weights),
    encode(parameters.encodings, columns, rows),
  )
