import { formatError, formatIndex } from '../format.ts'
import type { MetricName, Task } from '../setup.ts'

/** The metrics that suit the target. */
export function metricsFor({ classes }: { task: Task; classes: readonly string[] | null }): MetricName[] {
  if (!classes) return ['r2', 'rmse', 'mae']
  const forAnyClasses: MetricName[] = ['r2', 'accuracy', 'balanced-accuracy', 'auc', 'log-loss']
  return classes.length === 2 ? [...forAnyClasses, 'sensitivity'] : forAnyClasses
}

export const lowerIsBetter = (metric: string): boolean => ['rmse', 'mae', 'log-loss'].includes(metric)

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
