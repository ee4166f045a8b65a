import { builtInLearners } from './learners.ts'

export { predictTask } from './fitted-model.ts'
export { permutationTask } from './permutation-loss.ts'
export { momentsTask } from './smooth/learner.ts'
export const fittingTasks = Object.values(builtInLearners).flatMap(({ tasks }) => tasks)
