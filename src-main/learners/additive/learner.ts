import { smoothLearner } from '../smooth/learner.ts'

export const additiveLearner = ({ isPlain = false } = {}) => smoothLearner('additive', 2, 5, isPlain)
