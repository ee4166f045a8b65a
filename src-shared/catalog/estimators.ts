import type { EstimatorName } from '../setup.ts'

export const estimatorLabels: Record<EstimatorName, string> = {
  learner: 'Refitting the learner',
  groups: 'Grouping equal rows',
  neighbours: 'Nearest neighbours',
  linear: 'Least squares',
}
