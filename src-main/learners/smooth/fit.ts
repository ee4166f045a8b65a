import { remembered } from '../../compute/remembered.ts'
import { range, sum } from '../../compute/statistics.ts'
import { sortedFeatures, type Sample } from '../sample.ts'
import { designOf } from './blocks.ts'
import type { Curvature } from './curvature.ts'
import type { Design } from './design.ts'
import { objectiveOf } from './objective.ts'
import { firstVariances } from './penalties.ts'
import { quadraticOf, tune, type SmoothFit } from './tuning.ts'

/** What is kept of the fit to every column, for the fits to subsets. */
interface FullFit extends Pick<SmoothFit, 'weights' | 'gradients' | 'variances' | 'coefficients' | 'common'> {
  /** A basis's column is the same array in every design that has it. */
  placeOf: Map<Float64Array, number>
  curvature: Curvature | null
}

/** Past this width, inverting a matrix costs far more than making it, so it is not worth its memory. */
const widestKept = 512

const columnsOf = ({ blocks }: Design) => blocks.flatMap(({ basis }) => basis.columns)

function fitFull(sample: Sample, bends: number): FullFit {
  const { data } = sample
  const { effectiveRows, guess } = objectiveOf(sample)
  const design = designOf(sample, sortedFeatures(data, range(data.variables.length)), bends)
  const { curvature, weights, gradients, variances, coefficients, common } = tune(sample, design, {
    ...quadraticOf(sample, design, guess.curvatures),
    variances: firstVariances(design, effectiveRows / sum(guess.curvatures)),
    coefficients: guess.slopes.map(() => new Float64Array(design.width)),
  })
  const placeOf = new Map(columnsOf(design).map((column, place) => [column, place + 1]))
  const kept = design.width <= widestKept ? curvature : null
  return { placeOf, curvature: kept, weights, gradients, variances, coefficients, common }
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
  const cut = (whole: Float64Array, otherwise = 0) =>
    Float64Array.from(places, (place) => whole[place] ?? otherwise)
  const { weights, curvature, common } = full
  const quadratic =
    curvature && !places.includes(-1)
      ? { curvature: curvature.within(places), weights, gradients: full.gradients.map((whole) => cut(whole)) }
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
  return tune(sample, design, start, (own, kind) => Math.max(common[kind], share * own))
}
