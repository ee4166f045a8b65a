import type { ModelScore, RowShapley } from '../api/model.ts'
import { metricCatalog } from '../catalog/metrics.ts'
import { countOf, formatIndex, formatPercent } from '../format.ts'

export const guessName = (metric: ModelScore['metric']): string =>
  metricCatalog[metric].countsHits ? 'majority' : 'mean'

export const describeScore = ({ metric, value, baseline, rows }: ModelScore, inSample: boolean): string =>
  `${metricCatalog[metric].label} ${formatIndex(value)} on ${countOf(rows, 'row')}${inSample ? ', in-sample' : ''}; always guessing the ${guessName(metric)} scores ${formatIndex(baseline)}.`

export function warnOfGuessing(
  { metric, value, baseline }: Omit<ModelScore, 'rows' | 'warnings'>,
  { classes }: { classes: string[] | null },
): string {
  const { label, chance } = metricCatalog[metric]
  const name = label.replace(/^[A-Z][a-z]/, (start) => start.toLowerCase())
  return `The model is no better than guessing: its ${name} is ${formatIndex(value)}, and always guessing the ${guessName(metric)} scores ${chance ?? formatIndex(baseline)}. That is the usual sign of a wrong mapping, so check ${classes ? 'the order of its classes, ' : ''}the column given to each input, and their units.`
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
  result.predicted ?? (result.class === null ? 'prediction' : `probability of ${result.class}`)

export function describeRowShapley(result: RowShapley): string {
  const { model, method, level, backgroundRows } = result
  const kind =
    method === 'exact'
      ? 'Exact Shapley values'
      : `Sampled Shapley values, with ${formatPercent(level)} intervals,`
  return `${kind} of the ${predictedName(result)} by ${model}, against ${countOf(backgroundRows, 'background row')}.`
}
