import { formatError, formatIndex, neverAsZero } from '../format.ts'
import { accuracy, logLoss, recalls } from '../scoring/classes.ts'
import { concordance } from '../scoring/concordance.ts'
import { brierAtHorizon } from '../scoring/follow-up.ts'
import { normalisedGini } from '../scoring/lorenz.ts'
import { meanAreaUnderRoc } from '../scoring/roc.ts'
import { averageScore, meanScore, ratioScore, rescaled, rootMeanScore } from '../scoring/row-scores.ts'
import type { RowScores, Scored } from '../scoring/row-scores.ts'
import { namesIn } from './names.ts'
import { predictsProbabilities, targetCatalog, type Prediction, type Task } from './targets.ts'

interface Metric<Name> {
  label: string
  description: string
  lowerIsBetter?: boolean
  range: readonly [least: number, most: number]
  /** What guessing scores, where that is the same on any rows. */
  chance?: number
  format(value: number): string
  suits(predicts: Prediction, classes: number, task: Task): boolean
  /** Its value, and each row's influence on it. */
  score(scored: Scored): RowScores
  /** Set where it is a share of rows or of pairs, whose interval must allow for what a few rows cannot show. */
  share?: {
    /** The one class whose rows it counts. */
    ofClass?: number
    /** For a mean over classes: the variance of one row's part. */
    spreadOfRow?: number
  }
  /** It sees nothing of chances that stay on one side of the cut-off. */
  countsHits?: boolean
  /** It can be bought at this one's expense, so a set must hold up in both. */
  companion?: Name
  /** The metric in which "best" and "better than guessing" are then meant. */
  rankedBy?: Name
}

const defineMetrics = <Name extends string>(records: Record<Name, Metric<NoInfer<Name>>>) =>
  records as Record<Name, Metric<Name>>

const forNumbers = (predicts: Prediction) => predicts === 'number'
const forClasses = (predicts: Prediction) => predicts === 'probabilities'
const forHazards = (predicts: Prediction) => predicts === 'hazard'
const forTwoClasses = (predicts: Prediction, classes: number) => forClasses(predicts) && classes === 2

/** The share of the guess's loss that is saved, in the target's own loss. */
const skill = (scored: Scored) => rescaled(ratioScore(scored, scored.losses(), scored.guessLosses()), -1, 1)

const anError = { lowerIsBetter: true, range: [0, Infinity], format: formatError } as const
const aShare = { range: [0, 1], format: formatIndex, share: {} } as const

const aSkill = (name: string) =>
  ({
    range: [-Infinity, 1],
    chance: 0,
    format: formatIndex,
    suits: (_: Prediction, __: number, task: Task) => targetCatalog[task].skillMetric === name,
    score: skill,
  }) as const

export const metricCatalog = defineMetrics({
  'deviance-explained': {
    ...aSkill('deviance-explained'),
    label: 'Deviance explained',
    description: 'The share of the deviance of guessing that is removed.',
  },
  'ranked-probability': {
    ...aSkill('ranked-probability'),
    label: 'Ranked probability skill',
    description: 'The share of the error of guessing that is removed. Far grades count more.',
  },
  r2: {
    label: 'R²',
    description: 'The share of the variance that is explained.',
    range: [-Infinity, 1],
    chance: 0,
    format: formatIndex,
    suits: (predicts) => !forHazards(predicts),
    score: (scored) => rescaled(ratioScore(scored, scored.squares(), scored.guessSquares()), -1, 1),
  },
  rmse: {
    ...anError,
    label: 'RMSE',
    description: 'The typical error. Large errors count more.',
    suits: forNumbers,
    score: (scored) =>
      rootMeanScore(
        scored,
        scored.residuals().map((residual) => residual ** 2),
      ),
  },
  mae: {
    ...anError,
    label: 'MAE',
    description: 'The mean size of the error.',
    suits: forNumbers,
    score: (scored) => meanScore(scored, scored.residuals().map(Math.abs)),
  },
  accuracy: {
    ...aShare,
    label: 'Accuracy',
    description: 'The share of rows that are classed rightly.',
    suits: forClasses,
    score: (scored) => accuracy(scored, scored.predictions, scored.cutoff),
    countsHits: true,
  },
  'balanced-accuracy': {
    ...aShare,
    label: 'Balanced accuracy',
    description: 'Accuracy with every class counting alike.',
    suits: forClasses,
    score: (scored) => averageScore(scored, recalls(scored, scored.predictions, scored.cutoff)),
    share: { spreadOfRow: 1 / 4 },
    countsHits: true,
  },
  auc: {
    ...aShare,
    label: 'AUC',
    description: 'How well the rows are put in order.',
    chance: 0.5,
    suits: forClasses,
    score: (scored) => meanAreaUnderRoc(scored, scored.predictions),
    share: { spreadOfRow: 1 / 12 },
  },
  'log-loss': {
    ...anError,
    label: 'Log loss',
    description: 'Punishes confident mistakes.',
    format: formatIndex,
    suits: forClasses,
    score: (scored) => logLoss(scored, scored.predictions),
  },
  sensitivity: {
    ...aShare,
    label: 'Sensitivity',
    description: 'The share of the positive class that is found.',
    suits: forTwoClasses,
    score: (scored) => recalls(scored, scored.predictions, scored.cutoff)[1],
    share: { ofClass: 1 },
    countsHits: true,
    companion: 'specificity',
    rankedBy: 'balanced-accuracy',
  },
  gini: {
    ...aShare,
    label: 'Gini',
    description:
      'How well the rows are put in order: 0 by guessing, 1 at best. For classes, twice the AUC less 1.',
    range: [-1, 1],
    chance: 0,
    suits: (predicts, _, task) => forClasses(predicts) || targetCatalog[task].orderMetric === 'gini',
    score: (scored) =>
      scored.target.classes
        ? rescaled(meanAreaUnderRoc(scored, scored.predictions), 2, -1)
        : normalisedGini(scored, scored.predictions),
    share: { spreadOfRow: 1 / 12 },
  },
  concordance: {
    ...aShare,
    label: 'Harrell’s C',
    description: 'How often, of two rows, the one with the higher risk has its event first.',
    chance: 0.5,
    suits: forHazards,
    score: (scored) => concordance(scored, scored.predictions),
  },
  brier: {
    ...anError,
    label: 'Brier score',
    description: 'The squared error of the risk at the horizon, weighted for censoring.',
    format: formatIndex,
    suits: forHazards,
    score: (scored) => brierAtHorizon(scored, scored.predictions),
  },
  specificity: {
    ...aShare,
    label: 'Specificity',
    description: 'The share of the negative class that is left unflagged.',
    suits: forTwoClasses,
    score: (scored) => recalls(scored, scored.predictions, scored.cutoff)[0],
    share: { ofClass: 0 },
    countsHits: true,
  },
})

export type Measure = keyof typeof metricCatalog

/** What must be scored to decide by this metric. */
export const measuresOf = (metric: Measure): Measure[] =>
  [metric, metricCatalog[metric].companion ?? []].flat()

/** Those that an analyst can choose. Specificity serves only as a companion. */
export const metricNames = namesIn(metricCatalog).filter((name) => name !== 'specificity')

type Target = { task: Task; classes: readonly string[] | null }

export const suits = (metric: Measure, { task, classes }: Target): boolean =>
  metricCatalog[metric].suits(targetCatalog[task].predicts, classes?.length ?? 0, task)

export const metricsFor = (target: Target) => metricNames.filter((name) => suits(name, target))

export const metricLabel = (metric: Measure, task: Task): string => {
  if (metric === targetCatalog[task].skillMetric) return targetCatalog[task].skillLabel
  const isBrier = metric === 'r2' && predictsProbabilities({ task })
  return isBrier ? targetCatalog.classification.skillLabel : metricCatalog[metric].label
}

export const lowerIsBetter = (metric: Measure): boolean => metricCatalog[metric].lowerIsBetter === true

export const metricFormat = (metric: Measure): ((value: number) => string) => metricCatalog[metric].format

/** For a difference that a sentence judges, where "a loss of 0.000" would contradict its own words. */
export const lossFormat = (metric: Measure) => neverAsZero(metricFormat(metric))

/** The metric in which one set is better than another. */
export const rankingMetric = (metric: (typeof metricNames)[number]) =>
  (metricCatalog[metric].rankedBy ?? metric) as typeof metric

/** Whether a difference is large enough to show in the metric's usual figures. */
export const showsIn = (metric: Measure, difference: number): boolean =>
  Number(metricFormat(metric)(difference)) !== 0
