import type { Ranking } from '../../src-shared/api/importance.ts'
import type { Estimate } from '../../src-shared/estimate.ts'
import type { Run } from '../compute/run.ts'
import { indexOfLargest, range } from '../compute/statistics.ts'
import { crossFitAll } from '../models/cross-fit.ts'
import { meanOfTarget } from '../models/fitted/target-mean.ts'
import type { Learner } from '../models/learner.ts'
import { score } from '../models/metrics/metrics.ts'
import type { Dataset } from '../table/dataset.ts'
import { totalsOfAll } from './batched-totals.ts'
import { allowancesFor, estimateIndices, widenedShare } from './bias.ts'
import { planRanking, type RankingOptions } from './cost.ts'
import { findCover } from './cover.ts'
import type { Estimator } from './estimator.ts'
import { shapleyEffects } from './shapley.ts'
import { lossOf, valueOf } from './sobol.ts'
import { judge } from './verdict.ts'

function baselineOf(data: Dataset): Ranking['baseline'] {
  if (!data.target.classes) return null
  const shares = meanOfTarget(data, Int32Array.from(range(data.rows)))
  const commonest = indexOfLargest(shares)
  return { class: data.target.classes[commonest], accuracy: shares[commonest] }
}

async function classScores(
  { data, folds, seed }: Estimator,
  learner: Learner,
  run: Run,
): Promise<Ranking['scores']> {
  if (!data.target.classes || !folds) return null
  const [predictions] = await crossFitAll(
    learner,
    { data, folds, seed, subsets: [range(data.players.length)] },
    run,
  )
  return {
    accuracy: score('accuracy', data, predictions) as number,
    balancedAccuracy: score('balanced-accuracy', data, predictions) as number,
    auc: score('auc', data, predictions),
    logLoss: score('log-loss', data, predictions) as number,
  }
}

/** An effect is a mean of gains from the first place to the last, and so is its bias: the two ends stand for it. */
async function shapleyIndices(estimator: Estimator, run: Run): Promise<Estimate[] | null> {
  const players = range(estimator.data.players.length)
  const shapley = await shapleyEffects(estimator, players, run)
  if (!shapley) return null
  const ends = players.flatMap((player) => [valueOf([player]), lossOf(players, [player])])
  const allowances = await allowancesFor(estimator, ends, run)
  return shapley.effects.map((effect, player) => {
    const [first, last] = allowances.slice(2 * player)
    return widenedShare(effect, {
      below: (first.below + last.below) / 2,
      above: (first.above + last.above) / 2,
    })
  })
}

const lopsided =
  "Each figure, and its interval's low end, is for this learner on this many rows. The high end also allows for what more rows would reveal."
const unpredictable =
  'Nothing clearly predicts the target: all the columns together explain no more than chance allows, so the indices are mostly noise.'

/** Every index of every player, with a verdict. */
export async function rankColumns(
  estimator: Estimator,
  learner: Learner,
  run: Run,
  options?: RankingOptions,
): Promise<Ranking> {
  const { data, method } = estimator
  const plan = planRanking(estimator, options)
  const players = range(data.players.length)
  const alone = players.map((player) => valueOf([player]))

  const { ofPlayers: losses, used } = await totalsOfAll(estimator, learner, plan, run)
  const totals = losses.map(({ total }) => total)
  const [explained] = await estimateIndices(estimator, [valueOf(players)], run)
  const firstOrders = await estimateIndices(estimator, alone, run, 'First-order indices')
  const effects = await shapleyIndices(estimator, run)
  const covers = await findCover(estimator, { totals, firstOrders, effects }, used, run)

  const isPredictable = explained.low > 0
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
    scores: await classScores(estimator, learner, run),
    shapley: plan.shapley.kind,
    subsets: plan.cost.subsets,
    features: data.players.map(({ name }, player) => {
      const indices = {
        ...losses[player],
        firstOrder: firstOrders[player],
        ...(effects && { shapley: effects[player] }),
      }
      const evidence = { ...indices, cover: covers[player], isPredictable, estimator }
      return { name, ...indices, ...judge(evidence) }
    }),
    notes: [
      ...(isPredictable ? [] : [unpredictable]),
      ...estimator.notes,
      ...(estimator.folds ? [lopsided] : []),
      plan.cost.text,
    ],
  }
}
