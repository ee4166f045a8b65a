import { defineTask } from '../compute/worker-task.ts'
import { predictMembers, trainMember } from './simd/member.ts'
import type { Ensemble, Inputs, Member, Problem } from './types.ts'

/** Each epoch's training and validation loss go to `liveLosses`, in shared memory, as they become known. */
export const trainMemberTask = defineTask(
  'networks.trainMember',
  (problem: Problem, { member, liveLosses }: { member: Member; liveLosses: Float64Array }) =>
    trainMember(problem, member, ({ training, validation }) => {
      const epoch = training.length - 1
      liveLosses[problem.schedule.epochs + epoch] = validation[epoch] ?? NaN
      liveLosses[epoch] = training[epoch]
    }),
)

export const predictTask = defineTask('networks.predict', (ensemble: Ensemble, inputs: Inputs) =>
  predictMembers(ensemble, inputs),
)
