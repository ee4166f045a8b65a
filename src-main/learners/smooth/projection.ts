import { dot, Inverse, principal, type Matrix, type Symmetric } from '../../compute/matrices.ts'
import { range } from '../../compute/statistics.ts'

const rounding = 1e-11
/** So many exchanges of every wrong constraint may fail to help, before they are exchanged one at a time. */
const patience = 3

/** The multipliers that hold the `active` slacks at 0. The others' are 0. */
function multipliersOf(couplings: Matrix, slacks: number[], active: number[]): Float64Array {
  const inverse = new Inverse(
    principal(couplings, active),
    active.map(() => rounding),
  )
  const own = inverse.times(Float64Array.from(active, (place) => -slacks[place]))
  const multipliers = new Float64Array(slacks.length)
  active.forEach((place, at) => (multipliers[place] = own[at]))
  return multipliers
}

/** The λ ≥ 0 that minimises ½ λᵀ C λ + λᵀ s, by Júdice and Pires's block principal pivoting. */
function solveDual(couplings: Matrix, slacks: number[]): Float64Array {
  const places = range(slacks.length)
  const isActive = slacks.map((slack) => slack < 0)
  let [fewestWrong, triesLeft] = [Infinity, patience]
  for (let round = 0; ; round++) {
    const active = places.filter((place) => isActive[place])
    const multipliers = multipliersOf(couplings, slacks, active)
    const slackAt = (place: number) =>
      slacks[place] + dot(multipliers, couplings.values.subarray(place * slacks.length))
    const wrong = places.filter(
      (place) => (isActive[place] ? multipliers[place] : slackAt(place)) < -rounding,
    )
    // It ends in exact arithmetic. The bound is against a cycle of rounding errors.
    if (wrong.length === 0 || round > 20 * slacks.length) return multipliers
    triesLeft = wrong.length < fewestWrong ? patience : triesLeft - 1
    fewestWrong = Math.min(fewestWrong, wrong.length)
    for (const place of triesLeft >= 0 ? wrong : wrong.slice(-1)) isActive[place] = !isActive[place]
  }
}

/** The point nearest to `point`, by the inverse of `covariance`, whose product with no constraint is negative. */
export function projectionOnto(
  constraints: Float64Array[],
  covariance: Pick<Symmetric, 'times'>,
  point: Float64Array,
): Float64Array {
  // Each is scaled to a variance of 1, so that one allowance for rounding suits them all.
  const scaled = constraints.map((constraint) => {
    const push = covariance.times(constraint)
    const spread = Math.sqrt(dot(constraint, push))
    return { normal: constraint.map((value) => value / spread), push: push.map((value) => value / spread) }
  })
  const values = Float64Array.from(
    scaled.flatMap(({ normal }) => scaled.map(({ push }) => dot(normal, push))),
  )
  const multipliers = solveDual(
    { rows: scaled.length, columns: scaled.length, values },
    scaled.map(({ normal }) => dot(normal, point)),
  )
  return point.map((value, at) =>
    scaled.reduce((moved, { push }, place) => moved + multipliers[place] * push[at], value),
  )
}
