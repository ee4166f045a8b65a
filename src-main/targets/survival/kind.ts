import {
  followUpOf as readFollowUp,
  horizonOf,
  riskOf,
  type FollowUp,
} from '../../../src-shared/scoring/follow-up.ts'
import { perPredictedRow } from '../../../src-shared/scoring/row-scores.ts'
import { remembered } from '../../compute/remembered.ts'
import { mean, sum } from '../../compute/statistics.ts'
import type { EncodedTarget, TargetKind, TrainingTarget } from '../target-kind.ts'
import { efronBaseline } from './cox.ts'
import { piecewiseHazard } from './deviance.ts'
import { diagnoseSurvival } from './diagnostics.ts'

/** The same object for the same target, since its periods are remembered by it. */
const followUpOf = remembered<EncodedTarget, FollowUp>(readFollowUp)

const ones = ({ times }: FollowUp) => new Float64Array(times.length).fill(1)

/** The same arrays for the same rows, so that they are sorted once for all the fits to a fold. */
const followUpIn = remembered((target: EncodedTarget) =>
  remembered((rows: Iterable<number> & object): FollowUp => {
    const { times, events } = followUpOf(target)
    const take = (values: Float64Array) => Float64Array.from(rows, (row) => values[row])
    return { times: take(times), events: take(events) }
  }),
)

const withoutColumns = (followUp: FollowUp, weights: Float64Array, horizon: number) =>
  efronBaseline(followUp, weights, new Float64Array(weights.length), horizon)

/** The guess, plus each row's martingale residual on its scale. The mean over some rows is their hazard, to first order. */
const outcomesOf = remembered((target: EncodedTarget) => {
  const followUp = followUpOf(target)
  const { expected, level } = withoutColumns(followUp, ones(followUp), horizonOf(target))
  const share = mean(followUp.events) || 1
  return followUp.events.map((event, row) => Math.exp(level) * (1 + (event - expected[row]) / share))
})

/** Cox's partial likelihood. The rows' gradients are exact; their curvatures leave out how the baseline moves. */
function coxTraining(followUp: FollowUp, weights: Float64Array, horizon: number): TrainingTarget {
  const { events } = followUp
  const guess = withoutColumns(followUp, weights, horizon)
  // Totals are shares of the fitting loss at the guess, so a constant makes that equal the loss that scores.
  const { deviance } = piecewiseHazard(followUp, weights, ones(followUp))
  const offset = mean(
    weights.map(
      (weight, row) => weight * (deviance(followUp, row, 1) / 2 - events[row] * guess.logRiskSets[row]),
    ),
  )
  const values = events.map((event, row) => event - guess.expected[row])
  const under = ({ expected, logRiskSets, level }: typeof guess): TrainingTarget => ({
    values,
    weights,
    link: 'log',
    centre: level,
    scale: 1,
    start: [0],
    classCount: 0,
    given: (scores) => under(efronBaseline(followUp, weights, scores, horizon)),
    loss(row, scores, gradient, curvature) {
      const loss = offset + expected[row] + events[row] * (logRiskSets[row] - scores[0] - 1)
      gradient[0] = expected[row] - events[row]
      curvature[0] = expected[row]
      return loss
    },
  })
  return under(guess)
}

/** The time to an event, which some rows were not followed long enough to have. It predicts the cumulative hazard by the horizon. */
export const survival: TargetKind = {
  outputs: () => 1,
  outcome: (target, row) => outcomesOf(target)[row],
  readouts: () => [{ of: ([hazard]) => riskOf(hazard) }],
  isSquaredError: false,
  strata: (target) => ({ count: 2, ofRow: followUpOf(target).events }),
  cases: (target) => sum(followUpOf(target).events),
  // A log hazard ratio of b saves about b² / 8 of the deviance, where that log odds ratio saves b² / 4 of a Brier score.
  evenness: () => 1 / 2,
  diagnose: diagnoseSurvival,

  lossFittedTo({ target, weights }, hazards) {
    const { deviance } = piecewiseHazard(followUpOf(target), weights, hazards)
    return (scored, predictions, row) => deviance(followUpOf(scored), row, predictions[row])
  },

  // The rows times a share of the martingale residuals' variance is the score test, which is about the deviance saved.
  lossPerVariance(target) {
    const followUp = followUpOf(target)
    const { deviance } = piecewiseHazard(followUp, null, ones(followUp))
    return 1 / (mean(followUp.times.map((_, row) => deviance(followUp, row, 1))) || 1)
  },

  residuals(data, hazards) {
    const followUp = followUpOf(data.target)
    const { expected } = piecewiseHazard(followUp, data.weights, hazards)
    return perPredictedRow(
      data,
      hazards,
      (row) => followUp.events[row] - expected(followUp, row, hazards[row]),
    )
  },

  guess(target, rows, weightOf) {
    const weights = Float64Array.from(rows, weightOf)
    const { level } = withoutColumns(followUpIn(target)(rows), weights, horizonOf(target))
    return Float64Array.of(Math.exp(level))
  },

  training: (target, rows, weights) => coxTraining(followUpIn(target)(rows), weights, horizonOf(target)),
}
