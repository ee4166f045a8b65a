import { smoothLearner } from '../smooth/learner.ts'

export const additiveLearner = ({ isPlain = false } = {}) => smoothLearner('additive', 1, 5, isPlain)
