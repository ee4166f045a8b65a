import type { ModelParameters } from '../stored-model.ts'

export type LinearParameters = Extract<ModelParameters, { kind: 'linear' }>
export type Term = LinearParameters['terms'][number]

/** The index of the knot below the value, plus its share of the way to the next. */
export function positionAmong(knots: readonly number[], value: number): number {
  const last = knots.length - 1
  if (value <= knots[0]) return 0
  if (value >= knots[last]) return last
  let below = 0
  while (value >= knots[below + 1]) below++
  return below + (value - knots[below]) / (knots[below + 1] - knots[below])
}

/** Adds `sign` times one feature's part to the rows' scores. A level that the term does not list counts as a gap. */
export function addTermScores(term: Term, values: Float64Array, scores: Float64Array, sign = 1): void {
  const { gap } = term
  const width = gap.length
  if ('slopes' in term) {
    const [low, high] = term.limits ?? [-Infinity, Infinity]
    for (let k = 0; k < width; k++) {
      const slope = term.slopes[k]
      for (let row = 0; row < values.length; row++)
        scores[row * width + k] +=
          sign *
          (Number.isNaN(values[row])
            ? gap[k]
            : slope * (Math.min(Math.max(values[row], low), high) - term.centre))
    }
    return
  }
  if ('knots' in term) {
    const { knots, heights } = term
    for (let row = 0; row < values.length; row++) {
      const isGap = Number.isNaN(values[row])
      const position = isGap ? 0 : positionAmong(knots, values[row])
      const below = isGap ? gap : heights[position | 0]
      const above = isGap ? gap : heights[Math.ceil(position)]
      const part = position - (position | 0)
      for (let k = 0; k < width; k++)
        scores[row * width + k] += sign * (below[k] + part * (above[k] - below[k]))
    }
    return
  }
  const effectsOf = new Map(term.levels.map(({ level, effects }) => [level, effects]))
  for (let row = 0; row < values.length; row++) {
    const effects = effectsOf.get(values[row]) ?? gap
    for (let k = 0; k < width; k++) scores[row * width + k] += sign * effects[k]
  }
}
