import type { ModelScore, RowShapley } from '../api/model.ts'
import { countOf, formatIndex, formatPercent } from '../format.ts'

export function describeScore({ metric, value, baseline, rows }: ModelScore, inSample: boolean): string {
  const [name, guess] = metric === 'r2' ? ['R²', 'mean'] : ['Accuracy', 'majority']
  const label = inSample ? ', in-sample' : ''
  return `${name} ${formatIndex(value)} on ${countOf(rows, 'row')}${label}; always guessing the ${guess} scores ${formatIndex(baseline)}.`
}

/** The figures of `ModelUse`, each with the question that it answers. */
export const modelUseColumns = [
  {
    key: 'shuffled',
    title: 'Loss if shuffled',
    question: 'does this model use it? Its loss with the column shuffled among the rows.',
  },
  {
    key: 'masked',
    title: 'Loss if masked',
    question: 'does this model use it? Its loss with the column at its median or commonest value.',
  },
  {
    key: 'total',
    title: 'Sobol total',
    question:
      "could a model do without it and still give this model's predictions? The share of them that would be lost.",
  },
  {
    key: 'shapley',
    title: 'Shapley effect',
    question:
      "how much of this model's predictions does it account for, directly or through columns like it?",
  },
] as const

export const predictedName = (result: RowShapley): string =>
  result.class === null ? 'prediction' : `probability of ${result.class}`

export function describeRowShapley(result: RowShapley): string {
  const { model, method, level, backgroundRows } = result
  const kind =
    method === 'exact'
      ? 'Exact Shapley values'
      : `Sampled Shapley values, with ${formatPercent(level)} intervals,`
  return `${kind} of the ${predictedName(result)} by ${model}, against ${countOf(backgroundRows, 'background row')}.`
}
