import type { Reason } from '../../src-shared/api/selection.ts'
import { fingerprint } from '../compute/fingerprint.ts'
import { createPause } from '../compute/pause.ts'
import { createRandom, deriveSeed, shuffle } from '../compute/random.ts'
import { remembered } from '../compute/remembered.ts'
import type { Run } from '../compute/run.ts'
import { mean, range } from '../compute/statistics.ts'
import { valuesAt } from '../compute/values-at.ts'
import { without } from '../compute/without.ts'
import type { Archive } from '../evaluation/archive.ts'
import { namesOf, variablesNamed } from '../evaluation/cross-validation.ts'
import { inNameOrder } from '../importance/estimator.ts'
import { bandsOf, type Bands } from '../table/bands.ts'
import { outputsOf, type Dataset } from '../table/dataset.ts'
import { residualsOf } from '../targets/kinds.ts'
import { predictionsByPart } from '../targets/parts.ts'
import type { SelectionProblem } from './problem.ts'
import { noiseLevel } from './stop.ts'
import { scanPairs, type Pattern } from './tasks.ts'

const bandsPerFeature = 4
const mostRows = 20_000
/** Pairs times rows times classes, unless that leaves fewer than `fewestRows`. */
const mostScanWork = 2e9
const fewestRows = 500
/** Times the table's cells. Where pairs of dropped columns would take more work than both, they are left out. */
const mostWorkPerCell = 2000
const mostClasses = 4
const mostRefits = 4
const scanTasks = 16

/** For each target: one list for a number or for two classes, and else one for each of the commonest classes. */
function residualLists(data: Dataset, predictions: Float64Array, rows: number[]): Float64Array[] {
  const { parts } = data.target
  if (parts)
    return predictionsByPart(parts, predictions).flatMap((own, part) =>
      residualLists({ ...data, target: parts[part] }, own, rows),
    )
  const all = residualsOf(data, predictions)
  const outputs = outputsOf(data.target)
  const size = (k: number) => rows.filter((row) => data.target.values[row] === k).length
  const commonest = range(outputs).sort((a, b) => size(b) - size(a))
  return commonest.slice(0, outputs <= 2 ? 1 : mostClasses).map((k) => {
    const residuals = Float64Array.from(rows, (row) => all[row * outputs + k])
    const centre = mean(residuals)
    return residuals.map((residual) => residual - centre)
  })
}

/** Sets of dropped variables over whose values, alone or with a kept one, the residuals differ beyond chance. */
async function suspects(
  problem: SelectionProblem,
  kept: number[],
  dropped: number[],
  predictions: Float64Array,
  run: Run,
) {
  const { data } = problem
  const features = [...inNameOrder(data, dropped), ...inNameOrder(data, kept)].flatMap((variable) =>
    data.variables[variable].features.map((feature) => ({ variable, feature: data.features[feature] })),
  )
  const firsts = range(features.findIndex(({ variable }) => kept.includes(variable)))
  const outputs = outputsOf(data.target)
  const testsWith = (partners: number) => firsts.length * partners * Math.min(outputs, mostClasses)
  const allPairs = testsWith(features.length - firsts.length / 2)
  const pairsDropped =
    allPairs * Math.min(fewestRows, data.rows) <=
    Math.max(mostScanWork, mostWorkPerCell * data.rows * features.length)
  const tests = pairsDropped ? allPairs : testsWith(features.length - firsts.length + 1)
  const predicted = range(data.rows).filter((row) => !Number.isNaN(predictions[row * outputs]))
  const rows = shuffle(predicted, createRandom(deriveSeed(problem.seed, 'missed columns'))).slice(
    0,
    Math.min(mostRows, Math.max(fewestRows, mostScanWork / tests)),
  )
  const bands: Bands[] = []
  const pause = createPause(run.signal)
  for (const { feature } of features) {
    bands.push(bandsOf({ ...feature, values: valuesAt(feature.values, rows) }, bandsPerFeature))
    await pause()
  }
  const shares = range(scanTasks).map((task) => firsts.filter((first) => first % scanTasks === task))
  const scans = residualLists(data, predictions, rows)
    .map((residuals) => ({ bands, residuals, firstPartner: pairsDropped ? 0 : firsts.length }))
    .flatMap((context) => shares.map((share) => run.pool.run(scanPairs, context, share, run.signal)))
  // About the most that the strongest of so many patterns reaches by chance, 1 time in 100.
  const threshold = Math.sqrt(2 * Math.log(10 * Math.max(tests, 2)))
  const variablesOf = ({ first, second }: Pattern) =>
    without([...new Set([features[first].variable, features[second].variable])], kept)
  const found = (await Promise.all(scans))
    .flat()
    .filter(({ strength }) => strength > threshold)
    .sort((a, b) => b.strength - a.strength)
    .map(variablesOf)
  return [...new Map(found.map((variables) => [variables.join(), variables])).values()].slice(0, mostRefits)
}

/** The end of the path and the final test ask about the same set. */
const knownSuspects = remembered<SelectionProblem, Map<string, number[][]>>(() => new Map())

/**
 * Looks for a dropped column or pair that `kept` misses. A pure interaction among many idle columns has no total index
 * until the learner finds it, but it leaves a pattern in the residuals. A suspect counts if it improves a refit on
 * `best`, the set that scores highest. Columns in `barred` are left alone.
 */
export async function findMissed(
  problem: SelectionProblem,
  archive: Archive,
  { kept, best, barred }: Record<'kept' | 'best' | 'barred', string[]>,
  run: Run,
): Promise<Extract<Reason, { code: 'missed' }> | null> {
  const { data, method } = problem
  const names = namesOf(data)
  const dropped = variablesNamed(data, without(names, [...kept, ...barred]))
  if (dropped.length === 0) return null
  const stage = 'Checking the dropped columns'
  run.progress({ stage, done: 0, total: 1 })
  const [held, [predictions]] = [variablesNamed(data, kept), archive.predictions(kept)]
  const key = fingerprint(held, dropped)
  const found = knownSuspects(problem).get(key) ?? (await suspects(problem, held, dropped, predictions, run))
  knownSuspects(problem).set(key, found)
  const additions = found.map((variables) => variables.map((variable) => names[variable]))
  const sets = additions.map((columns) => [...kept, ...columns])
  await archive.evaluate(problem, sets, run, stage)
  const [winner] = sets
    .map((set, at) => ({ columns: additions[at], ...archive.gain(set, noiseLevel(method.level), best) }))
    .filter(({ low }) => low > 0)
    .sort((a, b) => b.low - a.low)
  return winner ? { code: 'missed', columns: winner.columns, gain: winner.value } : null
}
