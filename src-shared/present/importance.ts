import type { ColumnIndices, Cost, Ranking } from '../api/importance.ts'
import { estimatorCatalog } from '../catalog/estimators.ts'
import { countOf, formatCount, formatIndex, formatInterval, formatList, leastShownIndex } from '../format.ts'
import type { Caveat, ColumnFacts, CostFacts, RankingFacts } from '../importance-facts.ts'
import { message, remedy, type Message } from '../message.ts'
import { warnOfStretches } from './doubts.ts'

const credits = {
  shapley: 'Shapley credits it with',
  'without-twins': 'Without the columns most like it, it would be worth',
  alone: 'Alone it explains',
}

function describeLoss({ total, batched }: Pick<ColumnIndices, 'total' | 'batched'>): string {
  if (batched)
    return `removing it, in a batch with others, costs at most ${formatIndex(Math.max(total.high, 0))}`
  return total.value < leastShownIndex
    ? 'removing it costs nothing'
    : `removing it costs ${formatIndex(total.value)}`
}

const describeBounds = (column: Omit<ColumnIndices, 'sentence'>) =>
  `alone it explains at most ${formatIndex(Math.max(column.firstOrder.high, 0))}, and ${describeLoss(column)}`

function describeFaint(column: ColumnFacts): string {
  const { p, isAlone } = column.textbook ?? { p: 1 }
  const figure = p < 1e-6 ? 'p < 0.000001' : `p = ${p.toPrecision(1)}`
  const found = `regression finds it ${isAlone ? 'by itself' : 'given the other columns'} (${figure})`
  return column.weakSignal
    ? `A ${found}, but the signal is weak: ${describeBounds(column)}.`
    : `Too close to call: a ${found}, which among so many columns may be chance; ${describeBounds(column)}.`
}

function describeVerdict(column: ColumnFacts, sought: string): string {
  const { total, firstOrder, coveredBy } = column
  const credit = `${credits[column.credit.from]} ${formatIndex(column.credit.value)}`
  const alone = formatIndex(firstOrder.value)
  const loss = describeLoss(column)
  const clearLoss = `Removing it costs ${formatIndex(total.value)} (${formatInterval(total)})`
  const openLoss = `removing it could cost anything from ${formatInterval(total)}`
  return {
    irreplaceable: `${clearLoss}, and no other column makes up for that.`,
    'only-interacts': `${clearLoss}, though alone it explains nothing: it works together with other columns.`,
    'mostly-interacts': `${clearLoss}, though alone it explains only ${alone}: it works together with other columns.`,
    'partly-repeated': `${clearLoss}. Alone it explains ${alone}, so other columns repeat much of it, but not all.`,
    covered: `${credit}, but ${loss}: ${formatList(coveredBy)} ${coveredBy.length === 1 ? 'covers' : 'cover'} for it.`,
    'covered-jointly': `${credit}, but ${loss}: the other columns together cover for it, chiefly ${formatList(coveredBy)}.`,
    quiet: `No ${sought} was found: ${describeBounds(column)}.`,
    faint: describeFaint(column),
    'untested-twins': `Too close to call: it is much like ${formatList(column.untestedTwins)}, which may hide its part, and ${openLoss}.`,
    'has-signal': `Too close to call. ${credit}, and ${openLoss}.`,
    imprecise: `Too close to call: ${openLoss}, and alone it explains ${formatInterval(firstOrder)}.`,
    unpredictable: 'Too close to call: even all the columns together do not clearly predict the target.',
    doubted: `Too close to call: ${loss} here, but these rows cannot bear a verdict, as the notes say.`,
  }[column.reason]
}

function describeCaveat(caveat: Caveat): Message {
  switch (caveat.code) {
    case 'unpredictable':
      return 'Nothing clearly predicts the target: all the columns together explain no more than chance allows, so the indices are mostly noise.'
    case 'only-ordered':
      return 'The columns order the rows better than chance (see the AUC), but explain too little of the variance for the indices to be sure. That is usual where a class is rare.'
    case 'ignores-time':
      return 'This estimator uses earlier and later rows alike, so it does not show what can be forecast: for that, refit a learner.'
    case 'trains-on-earlier':
      return 'Each fold trains on earlier rows only, and the shares are of the error made by always predicting the mean of those earlier rows.'
    case 'lopsided-intervals':
      return "Each figure, and its interval's low end, is for this learner on this many rows. The high end also allows for what more rows would reveal."
    case 'uneven-weights':
      return `The weights are so uneven that the rows tell only as much as ${countOf(Math.round(caveat.count), 'row')} of equal weight. The intervals and verdicts rest on that effective number.`
    case 'alike-neighbours':
      return warnOfStretches(caveat.stretches, caveat.task)
    case 'thin-cells':
      return `There are only ${caveat.count.toFixed(1)} rows for each combination of values, so the figures flatter; the intervals allow for it.`
    case 'many-coefficients':
      return `Least squares fits ${countOf(caveat.count, 'coefficient')} to the very rows that it is scored on, so the figures flatter; the intervals allow for it.`
    case 'sampled-rows':
      return `Nearest neighbours used a random ${formatCount(caveat.count)} of the rows.`
    case 'many-dimensions':
      return `${countOf(caveat.columns, 'column')} are too many for nearest neighbours on ${countOf(caveat.rows, 'row')} (about ${caveat.mostColumns} suit them): the indices come out too small, and can be wrong beyond their intervals. Prefer the learner estimator.`
  }
}

/** Spelled out while it can be read, and as a power beyond. */
export const describeAllSubsets = (columns: number): string =>
  columns <= 40 ? formatCount(2 ** columns) : `2^${columns}`

function describeShapley({ columns, shapley, subsets, isShapleyWanted }: CostFacts): Message {
  const all = `${describeAllSubsets(columns)} subsets of the ${countOf(columns, 'column')}`
  if (shapley === 'exact') return `Shapley effects are exact, from all ${all}.`
  if (shapley === 'sampled')
    return `Shapley effects are sampled, from up to ${formatCount(subsets)} of the ${all}; their intervals allow for that.`
  return isShapleyWanted
    ? message`Shapley effects are left out, since even sampling them on ${countOf(columns, 'column')} would be slow; ask for sampled effects[ (${remedy('set-shapley', { value: 'sampled' })})] to have them anyway.`
    : 'Shapley effects are turned off.'
}

export function presentCost(cost: CostFacts): Cost {
  const { columns, rows, shapley, subsets, duration, singles, batches } = cost
  const batching =
    batches > 0
      ? message` The table is wide, so only the ${singles} columns that the learner uses most are removed one at a time; the other ${formatCount(columns - singles)} go in ${batches} batches, and a batch's loss bounds each of its columns'[ (${remedy('refit-each')} removes every column singly)].`
      : ''
  return { columns, rows, shapley, subsets, duration, text: message`${describeShapley(cost)}${batching}` }
}

export const presentRanking = ({ features, caveats, cost, ...figures }: RankingFacts): Ranking => ({
  ...figures,
  features: features.map((column) => {
    const { name, total, batched, firstOrder, shapley, verdict, weakSignal, coveredBy } = column
    const sentence = describeVerdict(column, estimatorCatalog[figures.estimator].finds)
    return {
      name,
      total,
      batched,
      firstOrder,
      ...(shapley && { shapley }),
      verdict,
      ...(weakSignal && { weakSignal }),
      coveredBy,
      sentence,
    }
  }),
  notes: [...caveats.map(describeCaveat), presentCost(cost).text],
})

/** The indices are taken among all the columns, and the exclusion may find a use for one among fewer. */
export const besideKept = (features: ColumnIndices[], kept: string[]): ColumnIndices[] =>
  features.map((column) =>
    column.verdict === 'no-signal' && kept.includes(column.name)
      ? {
          ...column,
          verdict: 'unclear',
          sentence: `Too close to call: the exclusion keeps it, although ${describeBounds(column)} while all the others are there.`,
        }
      : column,
  )

export const describePairsMeasured = (measured: number, of: number, which: 'chosen' | 'strongest'): string =>
  measured === of
    ? `Every pair of the ${countOf(of, 'column')} was measured.`
    : `Of ${countOf(of, 'column')}, every pair of the ${measured} ${which} was measured; other pairs were not.`
