import { badModel } from '../../../src-shared/errors.ts'
import { sharedFloat64 } from '../../compute/shared-arrays.ts'
import { indexOfLargest } from '../../compute/statistics.ts'
import { outputsOf, type Dataset } from '../../table/dataset.ts'
import { numberTarget } from '../../targets/regression.ts'

/**
 * The dataset with a model's predictions in place of its target: the predicted number, the probability of the second of
 * two classes, or the likeliest of more.
 */
export function withPredictedTarget(data: Dataset, predictions: Float64Array): Dataset {
  const outputs = outputsOf(data.target)
  const values = sharedFloat64(data.rows)
  for (let row = 0; row < data.rows; row++) {
    const own = predictions.subarray(row * outputs, (row + 1) * outputs)
    values[row] = outputs > 2 ? indexOfLargest(own) : own[outputs - 1]
  }
  if (values.every((value) => value === values[0]))
    throw badModel(
      'The model predicts the same for every row, so it uses no column: check which columns its inputs are given.',
    )
  const name = `predicted ${data.target.name}`
  return { ...data, target: { ...(outputs > 2 ? { ...data.target, values } : numberTarget(values)), name } }
}
