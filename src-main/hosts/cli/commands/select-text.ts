import type { Reasons } from '../../../../src-shared/api/reasons.ts'
import type {
  Branch,
  Budgets,
  Holdout,
  Nested,
  Selection,
  Stability,
  Step,
  Substitutes,
} from '../../../../src-shared/api/selection.ts'
import type { SimplerCosts } from '../../../../src-shared/api/simpler.ts'
import { learnerCatalog } from '../../../../src-shared/catalog/learners.ts'
import { metricFormat, metricLabel } from '../../../../src-shared/catalog/metrics.ts'
import { targetCatalog } from '../../../../src-shared/catalog/targets.ts'
import { pathPoints } from '../../../../src-shared/charts/exclusion.ts'
import { activeBranch } from '../../../../src-shared/choice.ts'
import {
  formatEstimate,
  formatIndex,
  formatList,
  formatNumber,
  formatPercent,
} from '../../../../src-shared/format.ts'
import { describeBlend } from '../../../../src-shared/present/learner-scores.ts'
import { describeStandIn } from '../../../../src-shared/present/reasons.ts'
import { describeCurve, noBudgets, survivalTable } from '../../../../src-shared/present/selection-stop.ts'
import { describeSimplerCosts, simplerTable, simplerTitle } from '../../../../src-shared/present/simpler.ts'
import { describeFolds, describeOpenings, testWords } from '../../../../src-shared/present/final-test.ts'
import { describeProtection } from '../../../../src-shared/present/protection.ts'
import { comparisonTable, sliceTable, subgroupTable } from '../../../../src-shared/present/tables.ts'
import type { Task } from '../../../../src-shared/setup.ts'
import { drawn, formatTable, warningLine } from '../output.ts'
import { describeReasons } from './select-reasons.ts'

const mostStableShown = 30

function describeMove({ kind, removed, returned, reason }: Step): string {
  if (reason.code === 'held') return `stays: ${reason.column}`
  if (kind === 'returned') return `back: ${formatList(returned)}`
  if (removed.length === 1) return removed[0]
  return `${removed.length} columns${kind === 'screened' ? ', by screening' : ''}`
}

function otherStop({ recommendation: { stops } }: Branch, position: number): string {
  const [name] = Object.entries(stops ?? {}).find(([, stop]) => stop.position === position) ?? []
  return name ? `< ${name}` : ''
}

function describePath({ metric, task, learner, baseline }: Selection, branch: Branch): string {
  const format = metricFormat(metric)
  const withAccuracy = baseline.accuracy !== null && metric !== 'accuracy'
  const forecast = (loss: number | undefined, mark = '') =>
    loss === undefined ? '' : formatIndex(loss) + mark
  const lines = [
    ['(none)', '', '', ''],
    ...branch.steps.map((step) => [
      describeMove(step),
      forecast(step.predicted.sobol),
      forecast(step.predicted.shapley, step.shapleySampled ? '~' : ' '),
      formatEstimate(step.measured),
    ]),
  ]
  const table = formatTable(
    [
      'Removed',
      'Sobol',
      'Shapley ',
      'Measured loss',
      'Left',
      metricLabel(metric, task),
      ...(withAccuracy ? ['Accuracy'] : []),
      '',
    ],
    pathPoints(branch).map((point, position) => [
      ...lines[position],
      point.columns,
      format(point.score.value),
      ...(withAccuracy ? [formatIndex(point.accuracy ?? 0)] : []),
      position === branch.recommendation.position ? '< stop here' : otherStop(branch, position),
    ]),
  )
  return [
    `${learnerCatalog[learner].label}. Foretold (Sobol, Shapley) and measured losses are shares of the target's ${targetCatalog[task].spread}.`,
    table,
    branch.steps.some(({ shapleySampled }) => shapleySampled) && '~ marks a sampled Shapley effect.',
    baseline.accuracy !== null &&
      `Always guessing the commonest class has an accuracy of ${formatIndex(baseline.accuracy)}.`,
    describeCurve(branch),
  ]
    .filter(Boolean)
    .join('\n')
}

function describeHoldout(holdout: Holdout, task: Task): string[] {
  const { test, folds, text, warnings, revised, metrics, perClass, subgroups, models, targets } = holdout
  const wrapped = models.filter(({ role }) => role === 'wrapped')
  return [
    [testWords[test].title, text, ...warnings.map(warningLine)].join('\n'),
    ...(revised ? [revised] : []),
    ...(folds ? [describeFolds(folds)] : []),
    ...drawn(comparisonTable(metrics, task, true)),
    ...targets.map((own) => [own.name, ...drawn(comparisonTable(own.metrics, own.task, true))].join('\n')),
    ...wrapped.map(
      ({ name, inSample, scores }) =>
        `${name}${inSample ? ' (it may have been trained on these rows)' : ''}: ${scores.map(({ metric, score }) => `${metricLabel(metric, task)} ${metricFormat(metric)(score.value)}`).join(', ')}`,
    ),
    ...drawn(sliceTable('Share found, by class', perClass)),
    ...subgroups.flatMap((one) => drawn(subgroupTable(one, task))),
    ...describeProtection(holdout).map((finding) => finding.text),
  ]
}

function describeBudgets(budgets: Budgets, task: Task): string {
  if (budgets.length === 0) return noBudgets
  const [{ metric }] = budgets
  return `Best set for each budget (optimistic)\n${formatTable(
    ['Cost', metricLabel(metric, task), 'Columns'],
    budgets.map(({ cost, score, kept }) => [
      formatNumber(cost),
      metricFormat(metric)(score.value),
      formatList(kept, 12),
    ]),
  )}`
}

const describeSubstitutes = (substitutes: Substitutes): string =>
  `Substitutes\n${formatTable(
    ['Kept column', 'Loss without it', 'Stand-ins'],
    substitutes.map(({ column, lossWithout, standIns }) => [
      column,
      formatIndex(lossWithout.value),
      standIns.map((standIn) => describeStandIn(standIn, formatIndex(standIn.loss.value))).join('\n') ||
        'none',
    ]),
  )}`

function describeStability({ resamples, columns, agreement }: Stability): string {
  const shown = columns.filter(({ share }) => share > 0).slice(0, mostStableShown)
  return `Stability over ${resamples} resamples${agreement === null ? '' : ` (agreement ${formatIndex(agreement)}; 1 is the same set every time)`}\n${formatTable(
    ['Column', 'Kept in'],
    shown.map(({ name, share }) => [name, formatPercent(share)]),
  )}`
}

const describeNested = ({ folds, metrics }: Nested, task: Task): string =>
  `Nested validation: the ${folds.length} outer folds kept ${formatList(folds.map(({ kept }) => String(kept.length)))} columns\n${drawn(comparisonTable(metrics, task, true)).join()}`

const describeSimpler = (costs: SimplerCosts | null): string[] =>
  costs ? [[simplerTitle, ...drawn(simplerTable(costs)), describeSimplerCosts(costs)].join('\n')] : []

export function describeUntested(selection: Selection, simpler: SimplerCosts | null): string {
  const branch = activeBranch(selection)
  return [
    describePath(selection, branch),
    `${branch.recommendation.text}\nKept: ${branch.kept.join(', ')}`,
    ...describeSimpler(simpler),
    `${selection.timesOpened > 0 ? describeOpenings(selection.timesOpened) : 'The test has not been opened.'} Run this again without --keep-sealed${simpler ? ', and with --final-learner to take a simpler model' : ''}. With the same --project it goes on from here.`,
  ].join('\n\n')
}

type Extras = Partial<Reasons> & { simpler: SimplerCosts | null } & {
  [Study in 'budgets' | 'substitutes' | 'stability' | 'nested']?: NonNullable<Selection[Study]>
}

export function describeSelection(
  selection: Selection,
  branch: Branch,
  holdout: Holdout,
  extras: Extras,
): string {
  const { budgets, substitutes, stability, nested } = extras
  const { task } = selection
  return [
    describePath(selection, branch),
    `${branch.recommendation.text}\nKept: ${holdout.kept.join(', ')}`,
    ...(branch.survival ? drawn(survivalTable(branch.survival, holdout.kept)) : []),
    ...(holdout.blend ? [describeBlend(holdout.blend)] : []),
    ...describeSimpler(extras.simpler),
    ...describeReasons(extras),
    ...describeHoldout(holdout, task),
    budgets && describeBudgets(budgets, task),
    substitutes && describeSubstitutes(substitutes),
    stability && describeStability(stability),
    nested && holdout.test === 'sealed' ? describeNested(nested, task) : undefined,
  ]
    .filter((part) => part !== undefined)
    .join('\n\n')
}
