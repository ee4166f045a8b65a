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

/** Predicts for columns of which most are the very arrays in `original`, redoing only the parts that read another. */
export function replacingPredictor(
  parameters: AdditiveParameters,
  original: readonly Float64Array[],
  rows: number,
) {
  const { link, base, cuts } = parameters
  const originalScores = scoresOf(parameters, original, rows)
  const trees = parameters.kind === 'trees' ? parameters.trees : []
  const featuresRead = trees.map(({ splits }) => new Set(splits.map(({ feature }) => feature)))
  return (columns: readonly Float64Array[]): Float64Array => {
    const replaced = [...columns.keys()].filter((feature) => columns[feature] !== original[feature])
    const touched = trees.filter((_, tree) => replaced.some((feature) => featuresRead[tree].has(feature)))
    if (touched.length > trees.length / 2) return predictAdditive(parameters, columns, rows).values
    const scores = originalScores.slice()
    for (const [from, sign] of [
      [original, -1],
      [columns, 1],
    ] as const) {
      if (parameters.kind === 'trees')
        for (const tree of touched) addTreeScores(parameters, tree, from, scores, sign)
      else
        for (const feature of replaced) addTermScores(parameters.terms[feature], from[feature], scores, sign)
    }
    return applyLink(link, scores, base.length, cuts).values
  }
}
