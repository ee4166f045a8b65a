import { badProject } from '../../../src-shared/errors.ts'
import { initialWeights } from '../architectures.ts'
import { Course } from '../course.ts'
import type { Curves, Ensemble, Inputs, Member, Problem, TrainedMember } from '../types.ts'
import { SimdNetwork } from './simd-network.ts'

/** Trains one member on this thread. */
export function trainMember(
  problem: Problem,
  member: Member,
  onEpoch?: (curves: Curves) => void,
): TrainedMember {
  const simd = new SimdNetwork(problem, member.inputMask)
  const course = new Course(problem.schedule, member)
  let weights = initialWeights(simd.network, member)
  simd.weights = weights
  while (!course.finished) {
    let total = 0
    for (const step of course.nextEpoch()) {
      total += simd.loss(step.rows, true)
      simd.update(step)
    }
    const [latest, averaged] = [simd.weights, simd.averagedWeights]
    simd.weights = averaged
    const validationLoss = simd.loss(member.validationRows, false) / member.validationRows.length
    simd.weights = latest
    if (course.endEpoch(total / member.trainingRows.length, validationLoss)) weights = averaged
    onEpoch?.(course.curves)
  }
  return { weights, curves: course.curves }
}

/** Each member's outputs, rows × outputs, computed on this thread. */
export function predictMembers(
  { architecture, loss, members, weights }: Ensemble,
  inputs: Inputs,
): Float32Array[] {
  const simd = new SimdNetwork({ architecture, loss, inputs }, null)
  const { size } = simd.network
  if (weights.length !== members * size)
    throw badProject(
      `The stored network has ${weights.length} weights where its shape needs ${members * size}: train it again.`,
    )
  return Array.from({ length: members }, (_, member) => {
    simd.weights = weights.subarray(member * size, (member + 1) * size)
    return simd.predict()
  })
}
