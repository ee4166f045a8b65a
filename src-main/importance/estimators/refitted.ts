import { fingerprint } from '../../compute/fingerprint.ts'
import { createRandom, deriveSeed, shuffle } from '../../compute/random.ts'
import { mean, range } from '../../compute/statistics.ts'
import { crossFit, crossFitKey } from '../../learners/cross-fit.ts'
import type { Learner } from '../../learners/learner.ts'
import { effectiveRows } from '../../table/weights.ts'
import { kindOf, rowLosses } from '../../targets/kinds.ts'
import type { Dataset } from '../../table/dataset.ts'
import { makeFolds, type Fold } from '../../table/splits.ts'
import { makeBlocks, sumByBlock, type Blocks } from '../../evaluation/blocks.ts'
import { inNameOrder, valuesOf, type ErrorSource, type Estimator, type Problem } from '../estimator.ts'
import { refittingInflation } from '../../evaluation/intervals.ts'
import { ridgeSweep, rowsToSweep } from './ridge-sweep.ts'

/** At five folds this is half of the table, so that two fits test every row. */
const thinnedShare = 0.625
/** A learner's avoidable error is taken to fall as rows to this power, the rate of a stepwise fit to a smooth curve. */
const learningRate = -2 / 3
/** A learner that guards against noise ignores an effect that is worth fewer rows than about this. */
const rowsToNotice = 12
/** With fewer cases, a learner can miss even a column that decides them. */
const fewestCases = 10
/** What each fold must test, to score a sampled subset by itself. */
const enoughInOneFold = { rows: 100, cases: 20 }

function outOfFoldErrors(
  { data, seed }: Problem,
  learner: Learner,
  folds: readonly Fold[],
  only?: number,
): ErrorSource & Pick<Blocks, 'weightShares'> {
  const tested = folds.flatMap(({ test }) => [...test]).sort((a, b) => a - b)
  const blocks = makeBlocks(data, tested)
  const request = { data, folds, seed, only }
  function sumLosses(losses: Float64Array): Float64Array {
    if (only === undefined) return sumByBlock(blocks, losses, data.weights)
    const own = new Float64Array(data.rows)
    for (const row of folds[only].test) own[row] = folds.length * losses[row]
    return sumByBlock(blocks, own, data.weights)
  }
  return {
    weightShares: blocks.weightShares,
    key: (subset) => fingerprint('block-errors', crossFitKey(learner, request, subset)),
    compute: (subsets, run, deliver) =>
      crossFit(
        learner,
        { ...request, subsets },
        run,
        (index, predictions) => deliver(index, sumLosses(rowLosses(data, predictions))),
        { keep: (subset) => only === undefined && subset.length === data.variables.length },
      ),
  }
}

/** Rows of a group are neither all alike nor all independent, so the count lies halfway between, on a log scale. */
const independentRows = (data: Dataset) =>
  effectiveRows(data) * Math.sqrt(data.groups ? new Set(data.groups).size / data.rows : 1)

const trainingRows = (folds: readonly Fold[]) => mean(folds.map(({ train }) => train.length))

/** Folds in time train on different counts of rows, so none can stand for the others. */
const foldsStandAlone = (data: Dataset, { length }: readonly Fold[]) =>
  !data.times &&
  independentRows(data) / length >= enoughInOneFold.rows &&
  kindOf(data.target).cases(data.target) / length >= enoughInOneFold.cases

/** Folds that test the same rows, and train on fewer. */
function thinFolds({ data, seed }: Problem, folds: readonly Fold[]): Fold[] {
  const start = data.times ? folds : makeFolds(data, 2, deriveSeed(seed, 'halves'))
  const share = Math.min(1, (thinnedShare * trainingRows(folds)) / trainingRows(start))
  const random = createRandom(deriveSeed(seed, 'thinning'))
  const unitOf = (row: number) => data.groups?.[row] ?? row
  return start.map(({ train, test }) => {
    const units = shuffle([...new Set(train.map(unitOf))], random)
    const kept = new Set(units.slice(0, Math.ceil(share * units.length)))
    return { train: train.filter((row) => kept.has(unitOf(row))), test }
  })
}

/** A table of the same kind with `size` variables, evenly picked by name, for the learner to put a cost on. */
function shapeWith(data: Dataset, size: number): Dataset {
  const count = Math.max(1, Math.round(size))
  const ordered = inNameOrder(data, range(data.variables.length))
  const features = range(count)
    .flatMap((place) => data.variables[ordered[Math.floor((place * ordered.length) / count)]].features)
    .map((feature) => data.features[feature])
  return { ...data, features, variables: features.map(({ name }, index) => ({ name, features: [index] })) }
}

/** v(S) is the share of the guess's loss that the learner refitted on S saves, out of the same folds for every S. */
export function refittedEstimator(
  problem: Problem,
  learner: Learner,
): Estimator & { folds: readonly Fold[] } {
  const { data, method, seed } = problem
  const folds = makeFolds(data, method.folds, seed)
  const source = outOfFoldErrors(problem, learner, folds)
  const closedForm = learner.closedForm?.(data)
  const leastTrained = Math.min(...folds.map(({ train }) => train.length)) / data.rows
  const isSwept = closedForm && leastTrained * independentRows(data) >= rowsToSweep(closedForm)
  let thinned: { source: ErrorSource; ratio: number } | undefined
  function thin() {
    const thinnedFolds = thinFolds(problem, folds)
    const ratio = Math.min(trainingRows(thinnedFolds) / trainingRows(folds), thinnedShare)
    return { source: outOfFoldErrors(problem, learner, thinnedFolds), ratio }
  }
  return {
    ...problem,
    ...source,
    ...(isSwept && { sweep: ridgeSweep(source, folds, closedForm) }),
    ...(learner.heedsOnly &&
      foldsStandAlone(data, folds) && {
        byFold: folds.map((_, only) => outOfFoldErrors(problem, learner, folds, only)),
      }),
    folds,
    caveats: [
      ...(data.times ? [{ code: 'trains-on-earlier' } as const] : []),
      { code: 'lopsided-intervals' },
    ],
    inflation: refittingInflation,
    blindSpot: Math.max(
      rowsToNotice / independentRows(data),
      kindOf(data.target).cases(data.target) < fewestCases ? 1 : 0,
    ),
    cost: (size) =>
      (learner.relativeCost(shapeWith(data, size)) * trainingRows(folds) * folds.length) / data.rows,
    // The learning curve between two training sizes, carried on to unlimited rows.
    async shortfalls(subsets, run) {
      thinned ??= thin()
      const values = await valuesOf(source, subsets, run)
      const lesser = await valuesOf(thinned.source, subsets, run, { stage: 'Refitting on fewer rows' })
      const factor = 1 / (thinned.ratio ** learningRate - 1)
      return values.map((value, index) => factor * (value - lesser[index]))
    },
  }
}
