import type { Ranking } from '../../src-shared/api/importance.ts'
import { suits } from '../../src-shared/catalog/metrics.ts'
import type { Estimate } from '../../src-shared/estimate.ts'
import type { Caveat, ColumnFacts, RankingFacts } from '../../src-shared/importance-facts.ts'
import type { Run } from '../compute/run.ts'
import { indexOfLargest, range } from '../compute/statistics.ts'
import { rounding } from '../evaluation/comparison.ts'
import { lostInStretches } from '../evaluation/stretches.ts'
import { crossFitAll } from '../learners/cross-fit.ts'
import { effectiveRows, hangsOnFewRows, isUnevenlyWeighted } from '../table/weights.ts'
import { guessFrom, kindOf } from '../targets/kinds.ts'
import type { Learner } from '../learners/learner.ts'
import { score } from '../evaluation/scores.ts'
import type { Dataset } from '../table/dataset.ts'
import { totalsOfAll } from './batched-totals.ts'
import { allowancesFor, estimateIndices, widenedShare } from './bias.ts'
import { planRanking, type RankingOptions } from './cost.ts'
import { findCover } from './cover.ts'
import type { Estimator } from './estimator.ts'
import { ordersRows } from '../evaluation/rare-class.ts'
import { shapleyEffects } from './shapley.ts'
import { lossOf, valueOf } from './sobol.ts'
import { testByTextbook } from './textbook/tests.ts'
import { heedTextbook, verdictWithReason } from './verdict.ts'

function baselineOf(data: Dataset): Ranking['baseline'] {
  if (!data.target.classes) return null
  const shares = guessFrom(data)
  const commonest = indexOfLargest(shares)
  return { class: data.target.classes[commonest], accuracy: shares[commonest] }
}

async function classScores(
  { data, folds, seed }: Estimator,
  learner: Learner,
  run: Run,
): Promise<{ scores: Ranking['scores']; isOrdered: boolean }> {
  if (!suits('accuracy', data.target) || !folds) return { scores: null, isOrdered: false }
  const [predictions, guesses] = await crossFitAll(
    learner,
    { data, folds, seed, subsets: [range(data.variables.length), []] },
    run,
  )
  const scores = {
    accuracy: score('accuracy', data, predictions) as number,
    balancedAccuracy: score('balanced-accuracy', data, predictions) as number,
    auc: score('auc', data, predictions),
    logLoss: score('log-loss', data, predictions) as number,
  }
  return { scores, isOrdered: ordersRows(data, predictions, guesses) }
}

/** An effect is a mean of gains from the first place to the last, and so is its bias: the two ends stand for it. */
async function shapleyIndices(estimator: Estimator, run: Run): Promise<Estimate[] | null> {
  const variables = range(estimator.data.variables.length)
  const shapley = await shapleyEffects(estimator, variables, run)
  if (!shapley) return null
  const ends = variables.flatMap((variable) => [valueOf([variable]), lossOf(variables, [variable])])
  const allowances = await allowancesFor(estimator, ends, run)
  return shapley.effects.map((effect, variable) => {
    const [first, last] = allowances.slice(2 * variable)
    return widenedShare(effect, {
      below: (first.below + last.below) / 2,
      above: (first.above + last.above) / 2,
    })
  })
}

async function checkQuietColumns(data: Dataset, columns: ColumnFacts[], run: Run): Promise<ColumnFacts[]> {
  const quiet = range(columns.length).filter((variable) => columns[variable].verdict === 'no-signal')
  if (quiet.length === 0) return columns
  run.progress({ stage: 'Testing the quiet columns by regression', done: 0, total: 1 })
  const tests = await run.pool.run(testByTextbook, data, quiet, run.signal)
  const checked = [...columns]
  quiet.forEach(
    (variable, at) => (checked[variable] = heedTextbook(columns[variable], tests[at], columns.length)),
  )
  return checked
}

/** Every index of every variable, with a verdict. */
export async function rankColumns(
  estimator: Estimator,
  learner: Learner,
  run: Run,
  options?: RankingOptions,
): Promise<RankingFacts> {
  const { data, method } = estimator
  const cost = planRanking(estimator, options)
  const variables = range(data.variables.length)
  const alone = variables.map((variable) => valueOf([variable]))

  const { ofVariables: losses, used } = await totalsOfAll(estimator, learner, cost, run)
  const totals = losses.map(({ total }) => total)
  const [explained] = await estimateIndices(estimator, [valueOf(variables)], run)
  const firstOrders = await estimateIndices(estimator, alone, run, 'First-order indices')
  const effects = await shapleyIndices(estimator, run)
  const covers = await findCover(estimator, { totals, firstOrders, effects }, used, run)

  const { scores, isOrdered } = await classScores(estimator, learner, run)
  const isExplained = explained.low > rounding
  const { folds, seed } = estimator
  const stretches = folds && (await lostInStretches(learner, { data, folds, seed }, run))
  const isDoubted = stretches !== null || hangsOnFewRows(data)
  const whole = {
    isPredictable: isExplained || isOrdered,
    isDoubted,
    explained: explained.value,
    evenness: kindOf(data.target).evenness(guessFrom(data), data.target),
    blindSpot: estimator.blindSpot,
  }
  const caveats: Caveat[] = []
  if (stretches) caveats.push({ code: 'alike-neighbours', stretches, task: data.target.task })
  if (isUnevenlyWeighted(data)) caveats.push({ code: 'uneven-weights', count: effectiveRows(data) })
  if (!isExplained && !isDoubted) caveats.push({ code: isOrdered ? 'only-ordered' : 'unpredictable' })
  const features = data.variables.map(({ name }, variable) => {
    const indices = {
      ...losses[variable],
      firstOrder: firstOrders[variable],
      ...(effects && { shapley: effects[variable] }),
    }
    return { name, ...indices, ...verdictWithReason({ ...indices, ...whole, cover: covers[variable] }) }
  })
  const { classes, name: target } = data.target
  return {
    target,
    classes,
    positiveClass: classes?.length === 2 ? classes[1] : null,
    rows: data.rows,
    estimator: method.estimator,
    learner: estimator.folds ? learner.name : null,
    level: method.level,
    explained: explained.value,
    explainedInterval: explained,
    unexplained: 1 - explained.value,
    baseline: baselineOf(data),
    scores,
    shapley: cost.shapley,
    subsets: cost.subsets,
    features: await checkQuietColumns(data, features, run),
    caveats: [...caveats, ...estimator.caveats],
    stretches,
    cost,
  }
}
