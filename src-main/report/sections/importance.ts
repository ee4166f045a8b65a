import type { Interactions, Ranking } from '../../../src-shared/api/importance.ts'
import { learnerCatalog } from '../../../src-shared/catalog/learners.ts'
import { targetCatalog, type Task } from '../../../src-shared/catalog/targets.ts'
import {
  byImportance,
  importanceChart,
  importanceChartHeight,
} from '../../../src-shared/charts/importance.ts'
import { clearPairs, pairKindLabels } from '../../../src-shared/charts/interaction-map.ts'
import { countOf, formatEstimate, formatIndex, formatPercent } from '../../../src-shared/format.ts'
import { withoutRemedies } from '../../../src-shared/message.ts'
import { verdictCell } from '../../../src-shared/present/verdicts.ts'
import { aside, charts, figures, heading, list, section, table, text, words, type Part } from '../blocks.ts'
import type { ReportContents } from '../contents.ts'

const mostCharted = 16
const mostListed = 60
const mostPairs = 12

function overview(ranking: Ranking, task: Task): string {
  const { learner, target, explainedInterval, unexplained, rows, level, shapley } = ranking
  const by = learner ? ` (learner: ${learnerCatalog[learner].label.toLowerCase()})` : ''
  const effects =
    shapley === 'off' ? 'Shapley effects were not computed.' : `The Shapley effects are ${shapley}.`
  return `All the columns together explain ${formatEstimate(explainedInterval)} of the ${targetCatalog[task].spread} of ${target}${by}. The other ${formatIndex(unexplained)} is noise and whatever the estimate missed. The figures come from ${countOf(rows, 'working row')}, with ${formatPercent(level)} intervals. ${effects}`
}

function pairs(interactions: Interactions): Part {
  const clear = clearPairs(interactions)
  const shown = clear.length > mostPairs ? ` The strongest ${mostPairs} are shown.` : ''
  return [
    heading('Pairs of columns'),
    text(
      `${interactions.note} ${countOf(clear.length, 'pair differs', 'pairs differ')} from the sum of the parts by more than noise.${shown}`,
    ),
    table(clear.slice(0, mostPairs), [
      words('Pair', 5, ({ first, second }) => `${first} and ${second}`),
      figures('Interaction', 3, ({ interaction }) => formatEstimate(interaction)),
      words('Meaning', 3, ({ kind }) => pairKindLabels[kind]),
    ]),
  ]
}

export function importanceSection({ ranking, interactions, study }: ReportContents): Part {
  if (!ranking) return []
  const features = byImportance(ranking.features)
  const charted = features.slice(0, mostCharted)
  return [
    section('Importance'),
    text(overview(ranking, study.task)),
    charts({
      option: (palette) => importanceChart(palette, charted, study.task),
      height: importanceChartHeight(charted),
    }),
    features.length > mostCharted && aside(`The chart shows the strongest ${mostCharted} columns.`),
    table(features.slice(0, mostListed), [
      words('Column', 3.8, ({ name }) => name),
      figures(
        'Loss if removed\n(Sobol total)',
        3.4,
        ({ total, batched }) => `${formatEstimate(total)}${batched ? ' *' : ''}`,
      ),
      figures('Fair share\n(Shapley effect)', 3.4, ({ shapley }) => shapley && formatEstimate(shapley)),
      figures('Alone', 1.2, ({ firstOrder }) => formatIndex(firstOrder.value)),
      words('Verdict', 3.6, verdictCell),
    ]),
    features.length > mostListed &&
      aside(
        `The strongest ${mostListed} of ${features.length} columns are listed. The CSV export has them all.`,
      ),
    features.slice(0, mostListed).some(({ batched }) => batched) &&
      aside('* Removed in a batch of columns, not singly.'),
    list(charted.map(({ name, sentence }) => `${name}: ${sentence}`)),
    ranking.notes.map(withoutRemedies).map(aside),
    interactions && pairs(interactions),
  ]
}
