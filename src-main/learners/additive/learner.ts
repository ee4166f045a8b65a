import { smoothLearner } from '../smooth/learner.ts'

export const additiveLearner = () => smoothLearner('additive', 1, 5)
