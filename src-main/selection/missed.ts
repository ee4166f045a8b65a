import { setImmediate } from 'node:timers/promises'
import { formatIndex, formatList } from '../../src-shared/format.ts'
import { createRandom, deriveSeed, shuffle } from '../compute/random.ts'
import type { Run } from '../compute/run.ts'
import { mean, range } from '../compute/statistics.ts'
import { without } from '../compute/without.ts'
import { bandsOf, type Bands } from '../table/bands.ts'
import { inNameOrder } from '../importance/estimator.ts'
import { outputsOf } from '../table/dataset.ts'
import { Judge } from './judge.ts'
import { shelfInMemory, type Move, type PathSet } from './path.ts'
import { measureSets, variablesNamed, type Selector } from './selector.ts'
import { noiseLevel } from './stop.ts'
import { scanPairs, type Pattern } from './tasks.ts'

const bandsPerFeature = 4
const mostRows = 20_000
/** Pairs times rows times classes, unless that leaves fewer than `fewestRows`. */
const mostScanWork = 2e9
const fewestRows = 500
const mostClasses = 4
const mostRefits = 4
const scanTasks = 16

/** One list for a number or for two classes, and else one for each of the commonest classes. */
function residualsOf({ data }: Selector, predictions: Float64Array, rows: number[]): Float64Array[] {
  const { classes, values } = data.target
  const outputs = outputsOf(data.target)
  const size = (k: number) => rows.filter((row) => values[row] === k).length
  const commonest = range(outputs).sort((a, b) => size(b) - size(a))
  return commonest.slice(0, outputs <= 2 ? 1 : mostClasses).map((k) => {
    const residuals = Float64Array.from(
      rows,
      (row) => (classes ? Number(values[row] === k) : values[row]) - predictions[row * outputs + k],
    )
    const centre = mean(residuals)
    return residuals.map((residual) => residual - centre)
  })
}

/** Sets of dropped variables over whose values, alone or with a kept one, the residuals differ beyond chance. */
async function suspects(
  selector: Selector,
  kept: number[],
  dropped: number[],
  predictions: Float64Array,
  run: Run,
) {
  const { data } = selector
  const features = [...inNameOrder(data, dropped), ...inNameOrder(data, kept)].flatMap((variable) =>
    data.variables[variable].features.map((feature) => ({ variable, feature: data.features[feature] })),
  )
  const firsts = range(features.findIndex(({ variable }) => kept.includes(variable)))
  const outputs = outputsOf(data.target)
  const tests = firsts.length * (features.length - firsts.length / 2) * Math.min(outputs, mostClasses)
  const predicted = range(data.rows).filter((row) => !Number.isNaN(predictions[row * outputs]))
  const rows = shuffle(predicted, createRandom(deriveSeed(selector.seed, 'missed columns'))).slice(
    0,
    Math.min(mostRows, Math.max(fewestRows, mostScanWork / tests)),
  )
  const bands: Bands[] = []
  for (const { feature } of features) {
    bands.push(
      bandsOf({ ...feature, values: Float64Array.from(rows, (row) => feature.values[row]) }, bandsPerFeature),
    )
    await setImmediate()
  }
  const shares = range(scanTasks).map((task) => firsts.filter((first) => first % scanTasks === task))
  const scans = residualsOf(selector, predictions, rows)
    .map((residuals) => ({ bands, residuals }))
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

/**
 * Looks for a dropped column or pair that `set` misses. A pure interaction among many idle columns has no total index
 * until the learner finds it, but it leaves a pattern in the residuals. A suspect counts if it improves a refit on
 * `best`, the set that scores highest. Columns in `barred` are left alone.
 */
export async function findMissed(
  selector: Selector,
  judge: Judge,
  { set, best, barred }: { set: PathSet; best: PathSet; barred: string[] },
  run: Run,
): Promise<Move | null> {
  const { data, method } = selector
  const kept = variablesNamed(data, set.kept)
  const dropped = without(range(data.variables.length), variablesNamed(data, [...set.kept, ...barred]))
  if (dropped.length === 0) return null
  run.progress({ stage: 'Checking the dropped columns', done: 0, total: 1 })
  const additions = await suspects(selector, kept, dropped, judge.predictions(set.measurement)[0], run)
  const subsets = additions.map((variables) => [...kept, ...variables])
  const measurements = await measureSets(selector, subsets, run, 'Checking the dropped columns')

  const shelf = shelfInMemory()
  const copy = (name: string) => shelf.put(judge.shelf.get(name))
  const trial = new Judge(judge.truth, shelf, copy(judge.baseline), judge.cutoff)
  const [winner] = measurements
    .map((measurement, place) => ({
      variables: additions[place],
      gain: trial.loss('r2', shelf.put(measurement), copy(best.measurement), noiseLevel(method.level)),
    }))
    .filter(({ gain }) => gain.low > 0)
    .sort((a, b) => b.gain.low - a.gain.low)
  if (!winner) return null
  const returned = winner.variables.map((variable) => data.variables[variable].name)
  return {
    kind: 'returned',
    removed: [],
    returned,
    predicted: {},
    shapleySampled: false,
    suggested: true,
    why: `The errors of the smaller model follow ${formatList(returned)}, which the learner had missed among the other columns. A refit with ${returned.length === 1 ? 'it' : 'them'} explains ${formatIndex(winner.gain.value)} more of the variance than any set so far.`,
    note: null,
  }
}
