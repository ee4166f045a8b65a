import { dot } from '../../compute/matrices.ts'

/** Returns the loss at `point` and writes its gradient. */
export type Objective = (point: Float64Array, gradient: Float64Array) => number

/** Multiplies a vector, in place, by a guess at the inverse of the loss's curvature. */
export type Preconditioner = (vector: Float64Array) => void

interface Step {
  move: Float64Array
  change: Float64Array
  curvature: number
}

function addScaled(into: Float64Array, factor: number, from: Float64Array): Float64Array {
  for (let i = 0; i < into.length; i++) into[i] += factor * from[i]
  return into
}

function ascent(gradient: Float64Array, history: Step[], precondition: Preconditioner): Float64Array {
  const direction = gradient.slice()
  const shares = history.map(({ move, change, curvature }) => {
    const share = dot(move, direction) / curvature
    addScaled(direction, -share, change)
    return share
  })
  precondition(direction)
  if (history.length > 0) {
    const guess = history[0].change.slice()
    precondition(guess)
    addScaled(direction, history[0].curvature / dot(guess, history[0].change) - 1, direction)
  }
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
export function minimise(
  objective: Objective,
  start: Float64Array,
  precondition: Preconditioner,
  tolerance: number,
): Float64Array {
  let point = start
  let gradient = new Float64Array(point.length)
  let loss = objective(point, gradient)
  let history: Step[] = []
  for (let steps = 0; steps < mostSteps; steps++) {
    const direction = ascent(gradient, history, precondition)
    const promised = dot(gradient, direction)
    if (!(promised > tolerance)) break
    const nextGradient = new Float64Array(point.length)
    for (let length = 1; ; length /= 2) {
      if (length < 1e-12) return point
      const next = addScaled(point.slice(), -length, direction)
      const nextLoss = objective(next, nextGradient)
      if (!(nextLoss <= loss - 1e-4 * length * promised)) continue
      const move = addScaled(next.slice(), -1, point)
      const change = addScaled(nextGradient.slice(), -1, gradient)
      const curvature = dot(move, change)
      if (curvature > 0) history = [{ move, change, curvature }, ...history.slice(0, stepsRemembered - 1)]
      ;[point, gradient, loss] = [next, nextGradient, nextLoss]
      break
    }
  }
  return point
}
