import { targetCatalog } from '../../src-shared/catalog/targets.ts'
import type { ProxyFacts } from '../../src-shared/importance-facts.ts'
import type { MethodSetup } from '../../src-shared/setup.ts'
import type { Run } from '../compute/run.ts'
import { range } from '../compute/statistics.ts'
import { crossFitAll } from '../learners/cross-fit.ts'
import type { Learner, Subset } from '../learners/learner.ts'
import { score } from '../evaluation/scores.ts'
import { takeRows, type Dataset } from '../table/dataset.ts'
import type { Column, Table } from '../table/table.ts'
import { bandsOf } from '../table/bands.ts'
import { classTarget } from '../targets/classification.ts'
import { numberTarget } from '../targets/regression.ts'
import { inNameOrder } from './estimator.ts'
import { refittedEstimator } from './estimators/refitted.ts'
import { ordersRows } from '../evaluation/rare-class.ts'
import { atMostRows } from '../table/row-sample.ts'
import { estimateContrasts, lossOf, valueOf } from './sobol.ts'
import { material } from './verdict.ts'

export interface ProxyRequest {
  data: Dataset
  kept: Subset
  /** Where the protected columns are found, by `data.tableRows`. */
  table: Table
  protect: readonly string[]
  learner: Learner
  method: MethodSetup
  seed: number
}

const mostRows = 10_000
const fewestRows = 10
const mostClasses = 10
/** Only so many of the kept columns, the strongest alone, are also removed in turn. */
const mostRemoved = 12
const mostNamed = 5

/** The rows that have the column, with it as their target. Null if too few have it, or it has one value. */
function predicting(data: Dataset, column: Column): Dataset | null {
  const cells = Float64Array.from(data.tableRows, (row) =>
    'values' in column ? column.values[row] : column.codes[row] < 0 ? NaN : column.codes[row],
  )
  const present = range(data.rows).filter((row) => !Number.isNaN(cells[row]))
  const distinct = new Set(present.map((row) => cells[row])).size
  if (present.length < fewestRows || distinct < 2) return null
  const isNumber = 'values' in column && distinct > 2
  const { count, ofRow } = bandsOf({ levels: [], values: cells }, mostClasses)
  const target = isNumber
    ? numberTarget(cells)
    : classTarget(range(count).map(String), Float64Array.from(ofRow))
  return takeRows({ ...data, target: { name: column.name, ...target } }, present)
}

async function findProxy(request: ProxyRequest, column: Column, run: Run): Promise<ProxyFacts | null> {
  const { learner, method, seed } = request
  // Giving a column away is no forecast, so time does not order these folds.
  const whole = predicting({ ...request.data, times: null }, column)
  if (!whole) return null
  const data = atMostRows(whole, mostRows, seed)
  const kept = inNameOrder(data, request.kept)
  const estimator = refittedEstimator({ data, method, seed }, learner)
  const stage = `Looking for proxies of ${column.name}`
  const predictionsOf = (subsets: Subset[]) =>
    crossFitAll(learner, { data, folds: estimator.folds, seed, subsets }, run)
  const [predictions, guesses] = await predictionsOf([kept, []])
  const { orderMetric, skillMetric } = targetCatalog[data.target.task]
  const metric = orderMetric ?? skillMetric
  const value = score(metric, data, predictions)
  if (value === null) return null

  const sets = [kept, ...kept.map((variable) => [variable])]
  const [together, ...alone] = await estimateContrasts(estimator, sets.map(valueOf), run, stage)
  const strongest = range(kept.length)
    .sort((a, b) => alone[b].value - alone[a].value)
    .slice(0, mostRemoved)
  const removals = strongest.map((place) => lossOf(kept, [kept[place]]))
  const losses = await estimateContrasts(estimator, removals, run, stage)
  const isExplained = Math.max(together.low, ...alone.map(({ low }) => low)) > material
  // What it gives away alone and what only it gives away count alike, as the two ends of a Shapley effect do.
  let through = strongest
    .map((place, rank) => ({
      name: data.variables[kept[place]].name,
      share: (alone[place].value + losses[rank].value) / 2,
      isClear: Math.max(alone[place].low, losses[rank].low) > material,
    }))
    .filter((part) => isExplained && part.isClear && part.share >= 0.1 * together.value)
    .sort((a, b) => b.share - a.share)
    .slice(0, mostNamed)
    .map(({ name }) => name)
  // A small minority can be given away by columns that explain little of its variance.
  const isClear = isExplained || ordersRows(data, predictions, guesses)
  if (isClear && through.length === 0 && orderMetric) {
    const variables = strongest.map((place) => kept[place])
    const singly = await predictionsOf(variables.map((variable) => [variable]))
    through = variables
      .filter((_, rank) => ordersRows(data, singly[rank], guesses))
      .slice(0, mostNamed)
      .map((variable) => data.variables[variable].name)
  }
  return { column: column.name, score: value, metric, through, isClear }
}

/** How well the kept variables still predict each protected column, out of fold, and which of them do so. */
export async function findProxies(request: ProxyRequest, run: Run): Promise<ProxyFacts[]> {
  const proxies: ProxyFacts[] = []
  for (const column of request.table.columns.filter(({ name }) => request.protect.includes(name))) {
    const proxy = await findProxy(request, column, run)
    if (proxy) proxies.push(proxy)
    else run.notice(`The protected column "${column.name}" has too few values for its proxies to be sought.`)
  }
  return proxies
}
