import type { LearnerName } from '../setup.ts'

export const learnerLabels: Record<LearnerName, string> = {
  boosted: 'Boosted trees',
  forest: 'Random forest',
  tree: 'Decision tree',
  linear: 'Linear model',
  mlp: 'Neural network',
  wrapped: 'Your own pipeline',
}
