import { badSetup } from '../../src-shared/errors.ts'
import type { Caveat } from '../../src-shared/importance-facts.ts'
import type { MethodSetup } from '../../src-shared/setup.ts'
import { createPause } from '../compute/pause.ts'
import type { Run } from '../compute/run.ts'
import { sum } from '../compute/statistics.ts'
import type { Sampling } from '../evaluation/intervals.ts'
import type { Subset } from '../learners/learner.ts'
import type { Dataset } from '../table/dataset.ts'
import type { Fold } from '../table/splits.ts'

/** Takes the target's losses that are left with `subsets[index]`, summed by block of rows. */
export type DeliverErrors = (index: number, errors: Float64Array) => void

/** Anything that can say how much of the target a set of variables leaves unexplained. */
export interface ErrorSource {
  /** Names everything that a subset's errors depend on. */
  key(subset: Subset): string
  /** Call it through `visitErrors`, which caches. A subset's errors do not depend on what else is asked for. */
  compute(subsets: readonly Subset[], run: Run, deliver: DeliverErrors): Promise<void>
}

/** What an estimator is made from. */
export interface Problem {
  data: Dataset
  method: MethodSetup
  seed: number
}

/** Exact Shapley effects, by a far quicker way than computing every subset's errors. */
export interface Sweep {
  effects(variables: Subset, run: Run): Promise<Float64Array>
  /** For so many variables, in the units of `Estimator.cost`. */
  cost(variables: number): number
  /** It gives no rows' errors, so the margins come from a sample of this many orders. */
  orders: number
}

/** One way to estimate v(S) = 1 − errors with S / errors with no column. */
export interface Estimator extends ErrorSource, Problem, Sampling {
  /** Null unless it refits a learner. */
  folds: readonly Fold[] | null
  /** Its limits on this table. */
  caveats: Caveat[]
  /** An effect that is this share of the unexplained variance may go unnoticed. */
  blindSpot: number
  /** About the milliseconds of one core for a subset of this size, from the table's shape alone. */
  cost(size: number): number
  /** How far each v(S) is likely to lie below what unlimited rows would give; negative where it flatters. */
  shortfalls(subsets: readonly Subset[], run: Run): Promise<number[]>
  sweep?: Sweep
  /** Where one fold has rows enough to score a sampled subset: each fold's errors, times the count of folds. */
  byFold?: ErrorSource[]
}

export interface VisitOptions {
  /** What `run.progress` calls this work. Without it, no progress is reported. */
  stage?: string
  /** Whether new results go into the cache. */
  keep?: boolean
}

/** Delivers each subset's errors, from the cache where it has them, in any order. */
export async function visitErrors(
  source: ErrorSource,
  subsets: readonly Subset[],
  run: Run,
  deliver: DeliverErrors,
  { stage, keep = true }: VisitOptions = {},
): Promise<void> {
  const pause = createPause(run.signal)
  const waiting = new Map<string, number[]>()
  for (const [index, subset] of subsets.entries()) {
    await pause()
    const key = source.key(subset)
    const cached = run.cache.get(key)
    if (cached) deliver(index, cached)
    else waiting.set(key, [...(waiting.get(key) ?? []), index])
  }
  if (waiting.size === 0) return

  const missing = [...waiting]
  let done = 0
  const report = () => stage && run.progress({ stage, done, total: missing.length })
  report()
  await source.compute(
    missing.map(([, [index]]) => subsets[index]),
    run,
    (place, errors) => {
      const [key, indices] = missing[place]
      if (keep) run.cache.set(key, errors)
      for (const index of indices) deliver(index, errors)
      done++
      report()
    },
  )
}

export async function errorsOf(
  source: ErrorSource,
  subsets: readonly Subset[],
  run: Run,
  options?: VisitOptions,
): Promise<Float64Array[]> {
  const all = new Array<Float64Array>(subsets.length)
  await visitErrors(source, subsets, run, (index, errors) => (all[index] = errors), options)
  return all
}

/** The errors with no column, by which every index is divided. */
export async function baselineErrors(source: ErrorSource, run: Run): Promise<Float64Array> {
  const [baseline] = await errorsOf(source, [[]], run)
  if (sum(baseline) > 0) return baseline
  throw badSetup(
    'The target does not vary in the rows that are scored, so there is nothing to explain: check the target, the weights and the row filter.',
  )
}

/** v(S) for each subset. */
export async function valuesOf(
  source: ErrorSource,
  subsets: readonly Subset[],
  run: Run,
  options?: VisitOptions,
): Promise<number[]> {
  const baseline = sum(await baselineErrors(source, run))
  return (await errorsOf(source, subsets, run, options)).map((errors) => 1 - sum(errors) / baseline)
}

/** Variables in an order that does not depend on the order of the file's columns. */
export const inNameOrder = ({ variables }: Pick<Dataset, 'variables'>, subset: Subset): number[] =>
  subset.toSorted(
    (a, b) => Number(variables[a].name > variables[b].name) - Number(variables[a].name < variables[b].name),
  )
