import { addScaled, dot } from '../../compute/matrices.ts'

/** The loss at a point. */
interface Visit {
  point: Float64Array
  total: number
  gradient: Float64Array
}

/** Multiplies a vector by a guess at the inverse of the loss's curvature. */
type Preconditioner = (vector: Float64Array) => Float64Array

interface Step {
  move: Float64Array
  /** Of the gradient, as it is and preconditioned. */
  change: Float64Array
  easedChange: Float64Array
  curvature: number
}

const difference = (a: Float64Array, b: Float64Array) => addScaled(a.slice(), b, -1)

function ascent(gradient: Float64Array, eased: Float64Array, history: Step[]): Float64Array {
  const [rest, direction] = [gradient.slice(), eased.slice()]
  const shares = history.map(({ move, change, easedChange, curvature }) => {
    const share = dot(move, rest) / curvature
    addScaled(rest, change, -share)
    addScaled(direction, easedChange, -share)
    return share
  })
  const [last] = history
  if (last) addScaled(direction, direction, last.curvature / dot(last.easedChange, last.change) - 1)
  for (let i = history.length - 1; i >= 0; i--)
    addScaled(
      direction,
      history[i].move,
      shares[i] - dot(history[i].change, direction) / history[i].curvature,
    )
  return direction
}

const stepsRemembered = 20
const mostSteps = 500

/** Preconditioned L-BFGS for a convex loss. It stops when a step promises less than `tolerance`. */
export function minimise<Found extends Visit>(
  visit: (point: Float64Array) => Found,
  start: Found,
  precondition: Preconditioner,
  tolerance: number,
): Found {
  let here = start
  let eased = precondition(here.gradient)
  let history: Step[] = []
  for (let steps = 0; steps < mostSteps; steps++) {
    const direction = ascent(here.gradient, eased, history)
    const promised = dot(here.gradient, direction)
    if (!(promised > tolerance)) break
    for (let length = 1; ; length /= 2) {
      if (length < 1e-12) return here
      const next = visit(addScaled(here.point.slice(), direction, -length))
      if (!(next.total <= here.total - 1e-4 * length * promised)) continue
      const nextEased = precondition(next.gradient)
      const move = difference(next.point, here.point)
      const change = difference(next.gradient, here.gradient)
      const step = { move, change, easedChange: difference(nextEased, eased), curvature: dot(move, change) }
      if (step.curvature > 0) history = [step, ...history.slice(0, stepsRemembered - 1)]
      ;[here, eased] = [next, nextEased]
      break
    }
  }
  return here
}
