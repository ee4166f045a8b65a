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
import { hasLevels, tally, valuesAt, valueText } from '../table/columns.ts'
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
const fewestInGroup = 5
const mostClasses = 10
const mostGroups = 100
/** Numbers with no more values than this may well be the codes of groups. */
const mostCodes = 30
/** Only so many of the kept columns, the strongest alone, are also removed in turn. */
const mostRemoved = 12
const mostNamed = 5

/** The rows that have the column, with it as their target. Null if too few have it, or too few differ in it. */
function predicting(data: Dataset, column: Column): Dataset | null {
  const cells = valuesAt(column, data.tableRows)
  const present = range(data.rows).filter((row) => !Number.isNaN(cells[row]))
  const { counts } = tally(cells)
  const isNumber = !hasLevels(column) && counts.length > 2
  const hasGroups = counts.filter((rows) => rows >= fewestInGroup).length > 1
  if (present.length < fewestRows || !(isNumber || hasGroups)) return null
  const { count, ofRow } = bandsOf({ levels: [], values: cells }, mostClasses)
  const target = isNumber
    ? numberTarget(cells)
    : classTarget(range(count).map(String), Float64Array.from(ofRow))
  return takeRows({ ...data, target: { name: column.name, ...target } }, present)
}

/** Fits to `data`, whose target is what the kept variables might give away. */
function proberOf({ learner, method, seed, kept }: ProxyRequest, data: Dataset, run: Run) {
  const estimator = refittedEstimator({ data, method, seed }, learner)
  return {
    data,
    estimator,
    kept: inNameOrder(data, kept),
    predictionsOf: (subsets: Subset[]) =>
      crossFitAll(learner, { data, folds: estimator.folds, seed, subsets }, run),
  }
}
type Prober = ReturnType<typeof proberOf>

/** Whether the kept variables clearly predict the prober's target, and which of them do. */
async function trace({ data, estimator, kept, predictionsOf }: Prober, run: Run) {
  const stage = `Looking for proxies of ${data.target.name}`
  const [predictions, guesses] = await predictionsOf([kept, []])
  const { orderMetric, skillMetric } = targetCatalog[data.target.task]
  const metric = orderMetric ?? skillMetric
  const overall = score(metric, data, predictions)
  if (overall === null) return null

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
  return { overall, metric, through, isClear }
}

/** Each group against all the others, since a score over all groups hides the one that is given away. */
async function screenGroups(request: ProxyRequest, data: Dataset, column: Column, run: Run) {
  const cells = valuesAt(column, data.tableRows)
  const { values, counts } = tally(cells)
  const hasGroups = values.length > 2 && (hasLevels(column) || values.length <= mostCodes)
  const groups = range(hasGroups ? values.length : 0)
  const checked = groups
    .filter((group) => Math.min(counts[group], data.rows - counts[group]) >= fewestInGroup)
    .sort((a, b) => counts[b] - counts[a])
    .slice(0, mostGroups)
  let exposed: { name: string; auc: number; prober: Prober } | null = null
  for (const [done, group] of checked.entries()) {
    run.progress({ stage: `Looking at each group of ${column.name}`, done, total: checked.length })
    const isMember = classTarget(
      ['0', '1'],
      cells.map((cell) => Number(cell === values[group])),
    )
    const prober = proberOf(request, { ...data, target: { name: column.name, ...isMember } }, run)
    const [predictions, guesses] = await prober.predictionsOf([prober.kept, []])
    const auc = score('auc', prober.data, predictions) ?? 0
    if (auc > (exposed?.auc ?? 0) && ordersRows(prober.data, predictions, guesses, checked.length))
      exposed = { name: valueText(column, values[group]), auc, prober }
  }
  return { exposed, uncheckedGroups: groups.length - checked.length }
}

async function findProxy(request: ProxyRequest, column: Column, run: Run): Promise<ProxyFacts | null> {
  // Giving a column away is no forecast, so time does not order these folds.
  const whole = predicting({ ...request.data, times: null }, column)
  if (!whole) return null
  const data = atMostRows(whole, mostRows, request.seed)
  const found = await trace(proberOf(request, data, run), run)
  if (!found) return null
  const { exposed, uncheckedGroups } = await screenGroups(request, data, column, run)
  const ofGroup = exposed && (await trace(exposed.prober, run))
  return {
    ...found,
    column: column.name,
    group: exposed && { name: exposed.name, auc: exposed.auc },
    uncheckedGroups,
    through: [...new Set([...(ofGroup?.through ?? []), ...found.through])].slice(0, mostNamed),
    isClear: found.isClear || exposed !== null,
  }
}

/** How well the kept variables still predict each protected column, out of fold. One that cannot be checked is left out. */
export async function findProxies(request: ProxyRequest, run: Run): Promise<ProxyFacts[]> {
  const proxies: ProxyFacts[] = []
  for (const column of request.table.columns.filter(({ name }) => request.protect.includes(name))) {
    const proxy = await findProxy(request, column, run)
    if (proxy) proxies.push(proxy)
  }
  return proxies
}
