import type { ModelParameters } from '../stored-model.ts'

export type LinearParameters = Extract<ModelParameters, { kind: 'linear' }>
export type Term = LinearParameters['terms'][number]

/** Adds `sign` times one feature's part to the rows' scores. A level that the term does not list counts as a gap. */
export function addTermScores(term: Term, values: Float64Array, scores: Float64Array, sign = 1): void {
  const { gap } = term
  const width = gap.length
  if ('slopes' in term) {
    for (let k = 0; k < width; k++) {
      const slope = term.slopes[k]
      for (let row = 0; row < values.length; row++)
        scores[row * width + k] +=
          sign * (Number.isNaN(values[row]) ? gap[k] : slope * (values[row] - term.centre))
    }
    return
  }
  const effectsOf = new Map(term.levels.map(({ level, effects }) => [level, effects]))
  for (let row = 0; row < values.length; row++) {
    const effects = effectsOf.get(values[row]) ?? gap
    for (let k = 0; k < width; k++) scores[row * width + k] += sign * effects[k]
  }
}
