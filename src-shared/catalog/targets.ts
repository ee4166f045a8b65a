import type { Measure, Prediction } from './metrics.ts'

interface TargetRecord {
  label: string
  predicts: Prediction
  /** What the share of the guess's loss that is saved is called. It is the metric `r2`, and the scale of every index. */
  skillLabel: string
  /** Decides the stop, unless the analyst picks another. */
  defaultMetric: Measure
  /** The one figure that sums up a model. */
  headlineMetric: Measure
  /** Can be given for any rows, even where they all have the same value. */
  fallbackMetric: Measure
}

/** Each has its arithmetic in a file of src-main/targets. */
export const targetCatalog = {
  regression: {
    label: 'A number (regression)',
    predicts: 'number',
    skillLabel: 'R²',
    defaultMetric: 'r2',
    headlineMetric: 'r2',
    fallbackMetric: 'rmse',
  },
  classification: {
    label: 'Classes (classification)',
    predicts: 'probabilities',
    skillLabel: 'Brier skill',
    defaultMetric: 'r2',
    headlineMetric: 'accuracy',
    fallbackMetric: 'accuracy',
  },
} as const satisfies Record<string, TargetRecord>

export const predictsProbabilities = ({ task }: { task: keyof typeof targetCatalog }): boolean =>
  targetCatalog[task].predicts === 'probabilities'
