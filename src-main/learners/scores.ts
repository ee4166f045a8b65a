import { applyLink } from '../targets/link.ts'
import type { Predictions } from '../models/model.ts'
import { addTermScores } from './smooth/terms.ts'
import type { ModelParameters } from './stored-model.ts'
import { addTreeScores } from './trees/ensemble.ts'

export type AdditiveParameters = Extract<ModelParameters, { kind: 'trees' | 'linear' }>

export function scoresOf(
  parameters: AdditiveParameters,
  columns: readonly Float64Array[],
  rows: number,
): Float64Array {
  const { base } = parameters
  const scores = new Float64Array(rows * base.length)
  for (let i = 0; i < scores.length; i++) scores[i] = base[i % base.length]
  if (parameters.kind === 'linear')
    parameters.terms.forEach((term, feature) => addTermScores(term, columns[feature], scores))
  else for (const tree of parameters.trees) addTreeScores(parameters, tree, columns, scores)
  return scores
}

export const predictAdditive = (
  parameters: AdditiveParameters,
  columns: readonly Float64Array[],
  rows: number,
): Predictions =>
  applyLink(parameters.link, scoresOf(parameters, columns, rows), parameters.base.length, parameters.cuts)

/** Columns that take the place of the original ones, by their place among a model's features. */
export type Replaced = ReadonlyMap<number, Float64Array>

/** Predicts with a few columns replaced, redoing only the parts that read them. */
export function replacingPredictor(
  parameters: AdditiveParameters,
  original: readonly Float64Array[],
  rows: number,
): (replaced: Replaced) => Float64Array {
  const { link, base, cuts } = parameters
  const originalScores = scoresOf(parameters, original, rows)
  const trees = parameters.kind === 'trees' ? parameters.trees : []
  const featuresRead = trees.map(({ splits }) => new Set(splits.map(({ feature }) => feature)))
  return (replaced) => {
    const touched = trees.filter((_, tree) => !featuresRead[tree].isDisjointFrom(replaced))
    const columns = touched.length > 0 ? original.map((own, place) => replaced.get(place) ?? own) : original
    if (touched.length > trees.length / 2) return predictAdditive(parameters, columns, rows).values
    const scores = originalScores.slice()
    if (parameters.kind === 'trees') {
      for (const tree of touched) addTreeScores(parameters, tree, original, scores, -1)
      for (const tree of touched) addTreeScores(parameters, tree, columns, scores)
    } else {
      for (const place of replaced.keys()) addTermScores(parameters.terms[place], original[place], scores, -1)
      for (const [place, column] of replaced) addTermScores(parameters.terms[place], column, scores)
    }
    return applyLink(link, scores, base.length, cuts).values
  }
}
