import { badSetup } from '../errors.ts'
import { message, remedy } from '../message.ts'

/** What a model gives for a row: one number, a probability for each class, a cumulative hazard, or one of these for each target. */
export type Prediction = 'number' | 'probabilities' | 'hazard' | 'each'

/** Metrics and losses are given by name, and the type checker meets a wrong one where it is used. */
interface TargetRecord {
  label: string
  predicts: Prediction
  /** The share of the guess's loss that is saved, which is the scale of every index, and what the field calls it. */
  skillMetric: string
  skillLabel: string
  /** What that loss is called, in "a share of the target's …". */
  spread: string
  /** Shows that rows are put in order, where that can be so with next to no loss saved. */
  orderMetric: string | null
  /** The one figure that sums up a model. */
  headlineMetric: string
  /** Can be given for any rows, even where they all have the same value. */
  fallbackMetric: string
  /** What the exponential of a linear model's coefficient is called. Null where it has no link. */
  ratioLabel: string | null
  /** Those by which CXPlain can explain it, the default first. */
  explainLosses: readonly string[]
}

const underDeviance = {
  predicts: 'number',
  skillMetric: 'deviance-explained',
  skillLabel: 'Deviance explained',
  spread: 'deviance',
  orderMetric: 'gini',
  headlineMetric: 'deviance-explained',
  fallbackMetric: 'rmse',
  explainLosses: ['own'],
} as const

/** Each has its arithmetic in a file of src-main/targets. */
export const targetCatalog = {
  regression: {
    label: 'A number (regression)',
    predicts: 'number',
    skillMetric: 'r2',
    skillLabel: 'R²',
    spread: 'variance',
    orderMetric: null,
    headlineMetric: 'r2',
    fallbackMetric: 'rmse',
    ratioLabel: null,
    explainLosses: ['squared', 'absolute'],
  },
  classification: {
    label: 'Classes (classification)',
    predicts: 'probabilities',
    skillMetric: 'r2',
    skillLabel: 'Brier skill',
    spread: 'variance',
    orderMetric: 'auc',
    headlineMetric: 'accuracy',
    fallbackMetric: 'accuracy',
    ratioLabel: 'Odds ratio',
    explainLosses: ['cross-entropy', 'log-odds', 'squared', 'absolute'],
  },
  count: { ...underDeviance, label: 'A count', ratioLabel: 'Rate ratio' },
  amount: { ...underDeviance, label: 'A skewed amount', ratioLabel: 'Relativity' },
  ordinal: {
    label: 'Ordered grades',
    predicts: 'probabilities',
    skillMetric: 'ranked-probability',
    skillLabel: 'Ranked probability skill',
    spread: 'ranked probability score',
    orderMetric: 'auc',
    headlineMetric: 'ranked-probability',
    fallbackMetric: 'accuracy',
    ratioLabel: 'Odds ratio',
    explainLosses: ['own', 'cross-entropy'],
  },
  survival: {
    ...underDeviance,
    label: 'A time to an event (survival)',
    predicts: 'hazard',
    orderMetric: 'concordance',
    headlineMetric: 'concordance',
    fallbackMetric: 'brier',
    ratioLabel: 'Hazard ratio',
  },
  several: {
    label: 'Several targets',
    predicts: 'each',
    skillMetric: 'r2',
    skillLabel: 'Mean share explained',
    spread: 'loss',
    orderMetric: null,
    headlineMetric: 'r2',
    fallbackMetric: 'r2',
    ratioLabel: null,
    explainLosses: ['own'],
  },
} as const satisfies Record<string, TargetRecord>

export type Task = keyof typeof targetCatalog

export const predictsProbabilities = ({ task }: { task: Task }): boolean =>
  targetCatalog[task].predicts === 'probabilities'

/** For the record of a learner or an estimator. */
export function requireTask(
  record: { label: string; tasks: readonly Task[] },
  { task, parts = [] }: { task: Task; parts?: { task: Task }[] },
) {
  const { label, tasks } = record
  if (!tasks.includes(task) && (task === 'survival' || task === 'several'))
    throw badSetup(
      `"${label}" does not take ${task === 'several' ? 'several targets' : 'a survival target'}: choose another.`,
    )
  for (const part of parts) requireTask(record, part)
  if (!tasks.includes(task))
    throw badSetup(
      message`"${label}" does not take ${/^[aeiou]/.test(task) ? 'an' : 'a'} ${task} target: choose another[, or use ${remedy('set-task', { value: predictsProbabilities({ task }) ? 'classification' : 'regression' })}].`,
    )
}

/** Of two classes, the second is predicted above a cut-off. */
export const hasCutoff = ({ classes }: { classes: readonly string[] | null }): boolean =>
  classes?.length === 2

/** What the target is predicted as, within a sentence. */
export const taskWords = (task: Task): string => targetCatalog[task].label.replace(/ \(.*/, '').toLowerCase()

/** What every index is a share of. */
export const spreadOf = (task: Task): string => `the target’s ${targetCatalog[task].spread}`
