// A curve is monotone when none of its segments goes the wrong way, and each of those is a linear inequality on the
// coefficients. The penalties stay as the free fit tuned them, so a direction that it obeys already changes nothing.
import { dot } from '../../compute/matrices.ts'
import { range } from '../../compute/statistics.ts'
import type { Sample } from '../sample.ts'
import { curvatureOf } from './curvature.ts'
import type { Design } from './design.ts'
import { projectionOnto } from './projection.ts'
import { penalisedLoss } from './solve.ts'
import { isStale, type SmoothFit } from './tuning.ts'

const mostSteps = 200
/** In units of the dispersion. */
const tolerance = 1e-6
/** A smaller rise of a score is what rounding left of a level segment. */
const leastRise = 1e-9

/** Times the coefficients, each gives how far one segment goes in its feature's direction. */
function risesOf({ data }: Sample, design: Design): Float64Array[] {
  return design.blocks.flatMap(({ feature, basis: { columns, bends, nodes } }, block) => {
    const { direction } = data.features[feature]
    if (!direction || nodes <= 2) return []
    return range(bends + 1).map((node) => {
      const rise = new Float64Array(design.width)
      columns.forEach(
        (column, at) => (rise[design.places[block][at]] = direction * (column[node + 1] - column[node])),
      )
      return rise
    })
  })
}

/** Projected Newton steps from a point that obeys the directions. So does every point that they pass. */
function descendWithin(rises: Float64Array[], fit: SmoothFit, start: Float64Array): SmoothFit {
  let { curvature, weights, covariance } = fit
  let point = start
  let here = penalisedLoss(fit, point)
  for (let steps = 0; steps < mostSteps; steps++) {
    if (isStale(weights, here.misfit.curvatures)) {
      curvature = curvatureOf(fit.design, (weights = here.misfit.curvatures))
      covariance = curvature.invert(fit.variances)
    }
    const ascent = covariance.times(here.gradient)
    const free = point.map((value, at) => value - ascent[at])
    const move = projectionOnto(rises, covariance, free).map((value, at) => value - point[at])
    let promised = -dot(here.gradient, move)
    for (let length = 1; promised > tolerance * fit.dispersion; length /= 2, promised /= 2) {
      const next = point.map((value, at) => value + length * move[at])
      const there = penalisedLoss(fit, next)
      if (!(there.total <= here.total - 0.1 * promised)) continue
      ;[point, here] = [next, there]
      break
    }
    if (!(promised > tolerance * fit.dispersion)) break
  }
  const target = { ...fit.target, cuts: here.misfit.target.cuts, centre: here.misfit.target.centre }
  return { ...fit, target, curvature, weights, covariance, coefficients: [point] }
}

/** The best fit, at the same penalties, among those that obey the features' directions. Such a target has one score. */
export function heldMonotone(sample: Sample, fit: SmoothFit): SmoothFit {
  const rises = risesOf(sample, fit.design)
  const [free] = fit.coefficients
  if (rises.every((rise) => dot(rise, free) >= 0)) return fit
  const nearest = projectionOnto(rises, fit.covariance, free)
  return fit.target.link === 'identity'
    ? { ...fit, coefficients: [nearest] }
    : descendWithin(rises, fit, nearest)
}

/** Makes exactly level, in place, the segments among the first `knots` heights that a constraint holds level. */
export function levelOff(heights: number[], knots: number, direction: number): void {
  for (let node = 1; node < knots; node++)
    if (direction * (heights[node] - heights[node - 1]) < leastRise) heights[node] = heights[node - 1]
}
