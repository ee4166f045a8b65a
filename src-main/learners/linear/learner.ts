import { smoothLearner } from '../smooth/learner.ts'

export const linearLearner = () => smoothLearner('linear', 3, 0)
