// How the final model errs on later rows: on average, and as time goes by.
import type { Bias, Recheck } from '../../src-shared/api/recheck.ts'
import type { Decision } from '../../src-shared/api/selection.ts'
import { lowerIsBetter, metricsFor } from '../../src-shared/catalog/metrics.ts'
import { hasCutoff } from '../../src-shared/catalog/targets.ts'
import { brierAtHorizon, horizonOf, riskOf } from '../../src-shared/scoring/follow-up.ts'
import { exposureOf } from '../../src-shared/scoring/lorenz.ts'
import { weightedMean } from '../../src-shared/scoring/row-scores.ts'
import { range } from '../compute/statistics.ts'
import { scoreWithInterval, type Truth } from '../evaluation/comparison.ts'
import { pairedInterval } from '../evaluation/intervals.ts'
import { bandsOf } from '../table/bands.ts'
import { tally } from '../table/columns.ts'
import { outputsOf, type Target } from '../table/dataset.ts'
import { withOwnPredictions } from '../targets/parts.ts'

const mostPeriods = 8
const fewestRowsPerPeriod = 30
/** A bias is clear when it holds at this level, and is this share of the outcomes' mean or spread. */
const clear = { level: 0.99, share: 0.1 }

/** Row by row, what was predicted and what happened, on one scale. NaN where there is no prediction. */
function meansToCompare(truth: Truth, target: Target, predictions: Float64Array) {
  const { name, classes, values } = target
  if (classes)
    return classes
      .map((level, code) => ({
        name: `share of ${truth.target.parts ? `${name} ` : ''}"${level}"`,
        predicted: values.map((_, row) => predictions[row * classes.length + code]),
        actual: values.map((value) => Number(value === code)),
      }))
      .slice(hasCutoff(target) ? 1 : 0)
  if (!horizonOf(target))
    return [
      {
        name: `mean of ${name}`,
        predicted: predictions.map((rate, row) => rate * exposureOf(target, row)),
        actual: values,
      },
    ]
  // The Brier score of no risk at all is the Kaplan–Meier chance of the event.
  const actual = brierAtHorizon(
    truth,
    predictions.map((hazard) => hazard * 0),
  ).byRow
  return [
    {
      name: `chance of the event by ${name} ${horizonOf(target)}`,
      predicted: predictions.map(riskOf),
      actual,
    },
  ]
}

export const biasOf = (truth: Truth, predictions: Float64Array, level: number): Bias[] =>
  withOwnPredictions(truth.target, predictions)
    .flatMap((own) => meansToCompare(truth, own.target, own.predictions))
    .flatMap(({ name, predicted, actual }) => {
      const errors = predicted.map((value, row) => value - actual[row])
      const bias = pairedInterval(truth, errors, level)
      if (!Number.isFinite(bias.high)) return []
      const mean = weightedMean(truth, predicted) - bias.value
      const spread = Math.sqrt(
        weightedMean(
          truth,
          actual.map((value) => (value - mean) ** 2),
        ),
      )
      const { low, high } = pairedInterval(truth, errors, clear.level)
      const isClear = low * high > 0 && Math.abs(bias.value) > clear.share * Math.min(spread, Math.abs(mean))
      return { name, predicted: mean + bias.value, actual: mean, bias, isClear }
    })

/** In periods of about equally many rows. An error compares across them, where a share of each one's variance does not. */
export function errorOverTime(
  truth: Truth,
  predictions: Float64Array,
  decision: Decision,
  textOf: (time: number) => string,
): Recheck['overTime'] {
  const { rows, times, target } = truth
  const most = Math.min(mostPeriods, Math.floor(rows / fewestRowsPerPeriod))
  if (!times || most < 2) return null
  const { count, ofRow } = bandsOf({ levels: null, values: times }, most)
  const metric = lowerIsBetter(decision.metric)
    ? decision.metric
    : (metricsFor(target).find(lowerIsBetter) ?? decision.metric)
  const outputs = outputsOf(target)
  const periods = range(count).flatMap((period) => {
    const within = predictions.map((value, at) => (ofRow[Math.floor(at / outputs)] === period ? value : NaN))
    const own = times.filter((_, row) => ofRow[row] === period)
    const { values } = tally(own)
    // A period's interval is for its rows alone, and not for the swings from one period to the next.
    const alone = { ...truth, times: null }
    const score = scoreWithInterval(metric, alone, within, decision)
    if (!score) return []
    const [from, to] = [values[0], values[values.length - 1]].map(textOf)
    return { from, to, rows: own.length, score, bias: biasOf(alone, within, decision.level) }
  })
  return periods.length > 1 ? { metric, periods } : null
}
