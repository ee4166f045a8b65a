// TEMPORARY
import type { TrainingTarget } from '../targets/target-kind.ts'
export * from '../targets/link.ts'
export const startingScores = (target: TrainingTarget) => target
