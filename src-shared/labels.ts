import { formatError, formatIndex } from './format.ts'
import type { EstimatorName, LearnerName, MetricName, Task } from './setup.ts'

export const learnerLabels: Record<LearnerName, string> = {
  boosted: 'Boosted trees',
  forest: 'Random forest',
  tree: 'Decision tree',
  linear: 'Linear model',
  mlp: 'Neural network',
  wrapped: 'Your own pipeline',
}

export const estimatorLabels: Record<EstimatorName, string> = {
  learner: 'Refitting the learner',
  groups: 'Grouping equal rows',
  neighbours: 'Nearest neighbours',
  linear: 'Least squares',
}

const metricLabels: Record<MetricName, string> = {
  r2: 'R²',
  rmse: 'RMSE',
  mae: 'MAE',
  accuracy: 'Accuracy',
  'balanced-accuracy': 'Balanced accuracy',
  auc: 'AUC',
  'log-loss': 'Log loss',
  sensitivity: 'Sensitivity',
}

export const metricLabel = (metric: MetricName, task: Task): string =>
  metric === 'r2' && task === 'classification' ? 'Brier skill' : metricLabels[metric]

/** RMSE and MAE are in the target's units; the other metrics lie near 0 to 1. */
export const metricFormat = (metric: MetricName): ((value: number) => string) =>
  metric === 'rmse' || metric === 'mae' ? formatError : formatIndex
