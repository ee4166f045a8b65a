import type { ModelParameters } from '../stored-model.ts'

export type LinearParameters = Extract<ModelParameters, { kind: 'linear' }>
export type Term = LinearParameters['terms'][number]

/** The index of the knot below the value, plus its share of the way to the next. */
export function positionAmong(knots: readonly number[], value: number): number {
  const last = knots.length - 1
  if (value <= knots[0]) return 0
  if (value >= knots[last]) return last
  // Counted, since a search would branch at random.
  let below = 0
  for (let knot = 1; knot < last; knot++) below += Number(value >= knots[knot])
  return below + (value - knots[below]) / (knots[below + 1] - knots[below])
}

type TermWith<Key extends string> = Extract<Term, Record<Key, unknown>>

function addLine(term: TermWith<'slopes'>, values: Float64Array, scores: Float64Array, sign: number): void {
  const { gap, slopes, centre, limits: [low, high] = [-Infinity, Infinity] } = term
  for (let k = 0; k < gap.length; k++) {
    const [slope, atGap] = [sign * slopes[k], sign * gap[k]]
    for (let row = 0, at = k; row < values.length; row++, at += gap.length) {
      const value = values[row] < low ? low : values[row] > high ? high : values[row]
      scores[at] += Number.isNaN(value) ? atGap : slope * (value - centre)
    }
  }
}

function addCurve(term: TermWith<'knots'>, values: Float64Array, scores: Float64Array, sign: number): void {
  const { gap, knots, heights } = term
  for (let row = 0, at = 0; row < values.length; row++) {
    const isGap = Number.isNaN(values[row])
    const position = isGap ? 0 : positionAmong(knots, values[row])
    const node = position | 0
    const part = position - node
    const below = isGap ? gap : heights[node]
    const above = part > 0 ? heights[node + 1] : below
    for (let k = 0; k < gap.length; k++) scores[at++] += sign * (below[k] + part * (above[k] - below[k]))
  }
}

function addLevels(term: TermWith<'levels'>, values: Float64Array, scores: Float64Array, sign: number): void {
  const { gap, levels } = term
  const effectsOf: number[][] = []
  for (const { level, effects } of levels) effectsOf[level] = effects
  for (let row = 0, at = 0; row < values.length; row++) {
    const effects = values[row] >= 0 ? (effectsOf[values[row] | 0] ?? gap) : gap
    for (let k = 0; k < gap.length; k++) scores[at++] += sign * effects[k]
  }
}

/** Adds `sign` times one feature's part to the rows' scores. A level that the term does not list counts as a gap. */
export function addTermScores(term: Term, values: Float64Array, scores: Float64Array, sign = 1): void {
  if ('slopes' in term) addLine(term, values, scores, sign)
  else if ('knots' in term) addCurve(term, values, scores, sign)
  else addLevels(term, values, scores, sign)
}
