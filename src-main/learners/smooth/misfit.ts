import { padded } from '../../compute/matrix-kernel.ts'
import { range } from '../../compute/statistics.ts'
import type { TrainingTarget } from '../../targets/target-kind.ts'
import { kernel, roomBeside } from './design-kernel.ts'
import type { Design } from './design.ts'
import { dispersionAt, lossAt, type LossAt } from './objective.ts'

/** The loss of some coefficients on the training rows, without their penalty. */
export interface Misfit extends Omit<LossAt, 'slopes'> {
  /** Each score's coefficients in turn. */
  point: Float64Array
  gradient: Float64Array
  dispersion: number
}

export const byScore = ({ width }: Design, point: Float64Array): Float64Array[] =>
  range(point.length / width).map((k) => point.subarray(k * width, (k + 1) * width))

/** For any loss. */
export function plainMisfit(plain: TrainingTarget, design: Design, point: Float64Array): Misfit {
  const found = lossAt(
    plain,
    byScore(design, point).map((own) => design.times(own)),
  )
  const { loss, slopes, curvatures, target } = found
  const gradient = new Float64Array(point.length)
  slopes.forEach((byRow, k) => gradient.set(design.transposedTimes(byRow), k * design.width))
  const dispersion = plain.isDispersed ? dispersionAt(found, plain.weights) : 1
  return { point, loss, gradient, curvatures, target, dispersion }
}

/** The same for classes, counts and amounts, without leaving the kernel. A deviance lacks its constant term. */
function kernelMisfit(target: TrainingTarget, design: Design, point: Float64Array): Misfit {
  const { start, values, weights, tweedie } = target
  const { width } = design
  const rows = padded(design.rows)
  // The last is room for the curvatures, in which a deviance is given its offsets.
  const room = roomBeside(
    design,
    point,
    start.length * rows,
    tweedie?.actuals ?? values,
    weights,
    tweedie?.offsets ?? rows,
  )
  const [coefficients, scores, ...byRow] = room.map(({ byteOffset }) => byteOffset)
  start.forEach((score, k) => {
    room[0][k * width] += score
    kernel.times(coefficients + 8 * k * width, scores + 8 * k * rows)
  })
  const given = [scores, byRow[0], byRow[1], byRow[2]] as const
  const classLoss = start.length === 1 ? kernel.logisticLoss : kernel.softmaxLoss
  const loss = tweedie ? kernel.tweedieLoss(...given, tweedie.power) : classLoss(...given, start.length)
  start.forEach((_, k) => kernel.transposedTimes(scores + 8 * k * rows, coefficients + 8 * k * width))
  const [gradient, curvatures] = [room[0].slice(0, point.length), room[4].slice(0, design.rows)]
  const dispersion = tweedie ? kernel.dispersion.value : 1
  return { point, loss, gradient, curvatures, target, dispersion }
}

export const misfitAt = (target: TrainingTarget, design: Design, point: Float64Array): Misfit =>
  (target.classCount > 0 || target.tweedie ? kernelMisfit : plainMisfit)(target, design, point)
