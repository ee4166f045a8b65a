import { isDeepStrictEqual } from 'node:util'
import type { Interactions, Ranking } from '../../../../src-shared/api/importance.ts'
import { pairKindLabels } from '../../../../src-shared/charts/interaction-map.ts'
import { countOf, formatEstimate, formatIndex, formatPercent } from '../../../../src-shared/format.ts'
import { estimatorCatalog } from '../../../../src-shared/catalog/estimators.ts'
import { learnerCatalog } from '../../../../src-shared/catalog/learners.ts'
import type { StudySummary } from '../../../../src-shared/api/project.ts'
import { targetCatalog, type Task } from '../../../../src-shared/catalog/targets.ts'
import { message } from '../../../../src-shared/message.ts'
import { verdictCell } from '../../../../src-shared/present/verdicts.ts'
import { monotoneCostOf } from '../monotone-cost.ts'
import { warnOfStretches } from '../../../../src-shared/present/doubts.ts'
import { parseList } from '../option-values.ts'
import { formatTable, printNote, printResult, warningLine } from '../output.ts'
import { addEstimatorOptions, tableCommand, withTable, type TableOptions } from '../table-command.ts'

interface RankOptions extends TableOptions {
  interactions?: true | string[]
  refitEach?: boolean
}

function describeFit(ranking: Ranking, task: Task): string[] {
  const {
    target,
    positiveClass,
    learner,
    estimator,
    rows,
    explainedInterval,
    unexplained,
    scores,
    baseline,
  } = ranking
  const lines = [
    `Target: ${target}${positiveClass === null ? '' : ` (positive class: ${positiveClass})`}`,
    `Method: ${learner ? `${learnerCatalog[learner].label}, out of fold` : estimatorCatalog[estimator].label}, on ${countOf(rows, 'row')}; ${formatPercent(ranking.level)} intervals`,
    `Explained: ${formatEstimate(explainedInterval)} of the ${targetCatalog[task].spread}; unexplained: ${formatIndex(unexplained)}`,
  ]
  if (!scores || !baseline) return lines
  const auc = scores.auc === null ? '' : `, AUC ${formatIndex(scores.auc)}`
  return [
    ...lines,
    `Accuracy ${formatIndex(scores.accuracy)} (always "${baseline.class}": ${formatIndex(baseline.accuracy)}), balanced accuracy ${formatIndex(scores.balancedAccuracy)}${auc}, log loss ${formatIndex(scores.logLoss)}`,
  ]
}

function describeColumns({ features, shapley }: Ranking): string {
  const shapleyHead = shapley === 'off' ? [] : [`Shapley effect (${shapley})`]
  return formatTable(
    ['Column', 'Loss if removed (Sobol total)', 'Alone (first-order)', ...shapleyHead, 'Verdict'],
    features
      .toSorted((a, b) => b.total.value - a.total.value)
      .map((column) => [
        column.name,
        ...[column.total, column.firstOrder, column.shapley].flatMap((estimate) =>
          estimate ? formatEstimate(estimate) : [],
        ),
        verdictCell(column) + (column.batched ? ' (batched)' : ''),
      ]),
  )
}

function describePairs({ pairs, note }: Interactions): string {
  const clear = pairs
    .filter(({ kind }) => kind !== 'unclear')
    .sort((a, b) => b.interaction.value - a.interaction.value)
    .map(({ first, second, interaction, kind }) => [
      first,
      second,
      formatEstimate(interaction),
      pairKindLabels[kind],
    ])
  if (clear.length === 0) return `${note} None clearly differs from 0.`
  return `${note} These clearly differ from 0:\n${formatTable(['Column', 'With', 'Interaction', 'Meaning'], clear)}`
}

export const command = addEstimatorOptions(
  tableCommand(
    'rank',
    'measure what each column is worth, and what is lost without it',
    'required',
  ).optionsGroup('Indices:'),
)
  .option(
    '--interactions [columns]',
    'also measure pairs: all, the strongest of a wide table, or of these',
    parseList,
  )
  .option('--refit-each', 'remove every column of a wide table singly, not most of them in batches')
  .action((file: string, options: RankOptions) =>
    withTable(file, options, async (call, project) => {
      const { task, doubts } = project.study as StudySummary
      const allRows = options.project === undefined
      const request = { allRows, refitEach: options.refitEach }
      const cost = await call('importance.cost', request)
      const isLong = cost.duration !== 'seconds'
      if (isLong) printNote(message`This will take ${cost.duration}. ${cost.text}`)
      // Pairs come first, so that a misspelt name is met before the long work. Their fits are cached for it.
      const columns = Array.isArray(options.interactions) ? options.interactions : undefined
      const interactions =
        options.interactions && (await call('importance.interactions.compute', { allRows, columns }))
      const ranking = await call('importance.compute', request)
      ranking.notes.filter((note) => !isLong || !isDeepStrictEqual(note, cost.text)).forEach(printNote)
      const monotone = ranking.learner && (await monotoneCostOf(call, project, options))
      const warnings = [
        ...(ranking.stretches ? [warnOfStretches(ranking.stretches, task)] : []),
        ...doubts.filter(({ kind }) => kind !== 'split').map(({ text }) => text),
      ]
      printResult(options, { task, ...ranking, warnings, interactions, ...monotone?.fields }, () =>
        [
          [...describeFit(ranking, task), ...warnings.map(warningLine)].join('\n'),
          describeColumns(ranking),
          ...(monotone?.paragraphs ?? []),
          ...(interactions ? [describePairs(interactions)] : []),
        ].join('\n\n'),
      )
    }),
  )
