import type { MetricName } from './setup.ts'

/** The metrics that suit a target with these classes, or a number for null. */
export function metricsFor(classes: readonly string[] | null): MetricName[] {
  if (!classes) return ['r2', 'rmse', 'mae']
  const forAnyClasses: MetricName[] = ['r2', 'accuracy', 'balanced-accuracy', 'auc', 'log-loss']
  return classes.length === 2 ? [...forAnyClasses, 'sensitivity'] : forAnyClasses
}

export const lowerIsBetter = (metric: string): boolean => ['rmse', 'mae', 'log-loss'].includes(metric)
