import type { Budgets, Nested, Selection, Stability, Substitutes } from '../../../src-shared/api/selection.ts'
import { metricFormat, metricLabel } from '../../../src-shared/catalog/metrics.ts'
import { costFrontier } from '../../../src-shared/charts/exclusion.ts'
import { activeBranch, hasOutdatedSubstitutes, keptColumns } from '../../../src-shared/choice.ts'
import {
  formatEstimate,
  formatIndex,
  formatList,
  formatNumber,
  formatPercent,
} from '../../../src-shared/format.ts'
import { describeStandIn, likenessHint } from '../../../src-shared/present/reasons.ts'
import { describeFolds, describeWeighing } from '../../../src-shared/present/final-test.ts'
import { budgetsHint, describeOwnSteps, noBudgets } from '../../../src-shared/present/selection-stop.ts'
import { comparisonTable } from '../../../src-shared/present/tables.ts'
import type { Task } from '../../../src-shared/setup.ts'
import {
  aside,
  charts,
  figures,
  heading,
  section,
  table,
  text,
  textTable,
  words,
  type Part,
} from '../blocks.ts'
import type { ReportContents } from '../contents.ts'
import { comparisonWidths } from './sealed-test.ts'

const substitutesBlocks = (substitutes: Substitutes): Part => [
  heading('Substitutes'),
  text(
    `What is lost if a kept column cannot be had, and which removed columns resemble it and could stand in. ${likenessHint}`,
  ),
  table(substitutes, [
    words('Kept column', 3, ({ column }) => column),
    figures('Loss without it', 3.2, ({ lossWithout }) => formatEstimate(lossWithout)),
    words(
      'Stand-ins, and the loss that remains',
      6,
      ({ standIns }) =>
        standIns.map((standIn) => describeStandIn(standIn, formatEstimate(standIn.loss))).join('\n') ||
        'None',
    ),
  ]),
]

const stabilityBlocks = ({ resamples, columns, agreement }: Stability, kept: string[]): Part => [
  heading('Stability'),
  text(
    `The selection was repeated on ${resamples} resamples.${agreement === null ? '' : ` Their agreement is ${formatIndex(agreement)}, where 1 is the same set every time and 0 is chance.`} Columns that were never kept are not listed.`,
  ),
  table(
    columns.filter(({ name, share }) => share > 0 || kept.includes(name)),
    [
      words('Column', 4, ({ name }) => name),
      figures('Resamples that kept it', 3, ({ share }) => formatPercent(share)),
      words('In this choice', 3, ({ name }) => (kept.includes(name) ? 'Kept' : 'Removed')),
    ],
  ),
]

const nestedBlocks = ({ folds, metrics }: Nested, selection: Selection): Part => [
  heading('Nested validation'),
  text(`${describeFolds(folds)} ${describeWeighing(selection)}`),
  textTable(comparisonTable(metrics, selection.task), comparisonWidths),
]

function budgetBlocks(budgets: Budgets, task: Task): Part {
  const title = heading('The best set for each budget')
  if (budgets.length === 0) return [title, text(noBudgets)]
  const [{ metric }] = budgets
  return [
    title,
    text(budgetsHint),
    charts({ option: (palette) => costFrontier(palette, budgets, task), height: 220 }),
    table(budgets, [
      figures('Cost', 1.2, ({ cost }) => formatNumber(cost)),
      figures(metricLabel(metric, task), 3, ({ score }) => metricFormat(metric)(score.value)),
      words('Columns', 7, ({ kept }) => formatList(kept, 30)),
    ]),
  ]
}

export function robustnessSection({ selection }: ReportContents): Part {
  if (!selection) return []
  const { stability, nested, budgets } = selection
  const substitutes = hasOutdatedSubstitutes(selection) ? null : selection.substitutes
  const notRun = Object.entries({ substitutes, stability }).flatMap(([name, result]) =>
    result ? [] : [name],
  )
  const ownSteps = describeOwnSteps(activeBranch(selection))
  const followed = ownSteps && aside(ownSteps)
  return [
    section('Substitutes and stability'),
    notRun.length > 0 && text(`Not computed for this choice: ${formatList(notRun)}.`),
    substitutes && substitutesBlocks(substitutes),
    stability && [stabilityBlocks(stability, keptColumns(selection)), followed],
    nested && [nestedBlocks(nested, selection), followed],
    budgets && [budgetBlocks(budgets, selection.task), followed],
  ]
}
