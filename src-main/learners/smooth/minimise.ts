import { dot } from '../../compute/matrices.ts'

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

function addScaled(into: Float64Array, factor: number, from: Float64Array): Float64Array {
  for (let i = 0, end = into.length; i < end; i++) into[i] += factor * from[i]
  return into
}

const difference = (a: Float64Array, b: Float64Array) => addScaled(a.slice(), -1, b)

function ascent(gradient: Float64Array, eased: Float64Array, history: Step[]): Float64Array {
  const [rest, direction] = [gradient.slice(), eased.slice()]
  const shares = history.map(({ move, change, easedChange, curvature }) => {
    const share = dot(move, rest) / curvature
    addScaled(rest, -share, change)
    addScaled(direction, -share, easedChange)
    return share
  })
  const [last] = history
  if (last) addScaled(direction, last.curvature / dot(last.easedChange, last.change) - 1, direction)
  for (let i = history.length - 1; i >= 0; i--)
    addScaled(
      direction,
      shares[i] - dot(history[i].change, direction) / history[i].curvature,
      history[i].move,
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
      const next = visit(addScaled(here.point.slice(), -length, direction))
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
