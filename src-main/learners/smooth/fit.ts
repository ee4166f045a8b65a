import { remembered } from '../../compute/remembered.ts'
import { range, sum } from '../../compute/statistics.ts'
import { sortedFeatures, type Sample } from '../sample.ts'
import { designOf } from './blocks.ts'
import type { Design } from './design.ts'
import { heldMonotone } from './monotone.ts'
import { objectiveOf } from './objective.ts'
import { firstVariances } from './penalties.ts'
import { sharedTuning, type Tuned } from './shared-tuning.ts'
import { quadraticOf, tune, type Quadratic, type SmoothFit } from './tuning.ts'

/** What is kept of the fit to every column, for the fits to subsets. */
interface FullFit extends Tuned {
  /** A basis's column is the same array in every design that has it. */
  placeOf: Map<number[], number>
  quadratic: Quadratic | null
}

/** Past this width, inverting a matrix costs far more than making it, so it is not worth its memory. */
const widestKept = 512

export const columnsOf = ({ blocks }: Design) => blocks.flatMap(({ basis }) => basis.columns)

function fitFull(sample: Sample, bends: number): FullFit {
  const { effectiveRows, guess } = objectiveOf(sample)
  const design = designOf(sample, sortedFeatures(sample.data, range(sample.data.variables.length)), bends)
  let own: Quadratic | undefined
  const tuned = sharedTuning(
    sample,
    design,
    () =>
      (own = tune(sample, design, {
        ...quadraticOf(sample, design, guess.curvatures),
        variances: firstVariances(design, effectiveRows / sum(guess.curvatures)),
        coefficients: guess.slopes.map(() => new Float64Array(design.width)),
      })),
  )
  return {
    ...tuned,
    placeOf: new Map(columnsOf(design).map((column, place) => [column, place + 1])),
    quadratic: design.width <= widestKept ? (own ?? quadraticOf(sample, design, tuned.weights)) : null,
  }
}

const fullFits = remembered<Sample, Map<number, FullFit>>(() => new Map())

/**
 * A subset's fit, from the matrices of the fit to every column. So is the variance that its blocks have in common:
 * tuned on columns that were chosen for their strength, it would leave them too free. It may rise only by more than
 * such a choice explains, as when a few columns stand in for many that repeated them.
 */
export function fitSmooth(sample: Sample, features: readonly number[], bends: number): SmoothFit {
  const full = fullFits(sample).get(bends) ?? fitFull(sample, bends)
  fullFits(sample).set(bends, full)
  const design = designOf(sample, features, bends)
  const places = [0, ...columnsOf(design).map((column) => full.placeOf.get(column) ?? -1)]
  function cut(whole: Float64Array, otherwise = 0): Float64Array {
    const part = new Float64Array(places.length)
    for (let at = 0; at < places.length; at++) part[at] = places[at] < 0 ? otherwise : whole[places[at]]
    return part
  }
  const { weights, quadratic: whole, common } = full
  const quadratic =
    whole && !places.includes(-1)
      ? {
          curvature: whole.curvature.within(places),
          weights,
          gradients: whole.gradients.map((own) => cut(own)),
        }
      : quadraticOf(sample, design, weights)
  const start = {
    ...quadratic,
    variances: cut(
      full.variances,
      full.variances.reduce((a, b) => Math.min(a, b)),
    ),
    coefficients: full.coefficients.map((whole) => cut(whole)),
  }
  const share = features.length / sample.data.features.length
  const free = tune(sample, design, start, (own, kind) => Math.max(common[kind], share * own))
  return heldMonotone(sample, free)
}
