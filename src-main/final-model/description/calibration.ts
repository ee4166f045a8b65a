// Cox's recalibration: the target is regressed on the model's own score, on the scale of its link.
import type { Calibration } from '../../../src-shared/api/description.ts'
import { targetCatalog, type Prediction } from '../../../src-shared/catalog/targets.ts'
import type { Estimate } from '../../../src-shared/estimate.ts'
import { brierAtHorizon, riskOf } from '../../../src-shared/scoring/follow-up.ts'
import { mean, range, sampleVariance } from '../../compute/statistics.ts'
import { defineTask } from '../../compute/worker-task.ts'
import type { Truth } from '../../evaluation/comparison.ts'
import { pairedInterval, withMargin } from '../../evaluation/intervals.ts'
import { classTarget } from '../../targets/classification.ts'
import { kindOf } from '../../targets/kinds.ts'
import { predictionsByPart } from '../../targets/parts.ts'
import { fitUnpenalised } from './unpenalised.ts'

/** A tree or a forest may predict a chance of exactly 0 or 1, whose logit would decide the fit alone. */
const leastChance = 1e-4

const logit = (chance: number) => Math.log(Math.max(chance, leastChance) / Math.max(1 - chance, leastChance))

function slopeOn(truth: Truth, scores: Float64Array, level: number): Estimate | null {
  if (scores.every((score) => score === scores[0])) return null
  const [centre, spread] = [mean(scores), Math.sqrt(sampleVariance(scores))]
  const term = { width: 1, codes: null, values: scores.map((score) => (score - centre) / spread) }
  return fitUnpenalised(truth, [term], level)?.estimate(0, [[1, 1 / spread]]) ?? null
}

const recalibrate = (truth: Truth, scores: Float64Array, level: number): Calibration => ({
  slope: slopeOn(truth, scores, level),
  intercept: fitUnpenalised(truth, [], level, scores)?.estimate(0, [[0, 1]]) ?? null,
})

/** The log of Kaplan–Meier's risk by the horizon over the predicted one, since Cox's model has no intercept. */
function logRiskRatio(truth: Truth, hazards: Float64Array, level: number): Estimate | null {
  // Against a risk of 0, a row's Brier score is its event, weighted for censoring.
  const events = brierAtHorizon(truth, new Float64Array(truth.rows)).byRow
  const { value, high } = pairedInterval(truth, events, level, { relativeTo: hazards.map(riskOf) })
  return value > 0 ? withMargin(Math.log(value), high / value - 1) : null
}

type Calibrate = (truth: Truth, predictions: Float64Array, level: number) => Calibration[]

const calibrators: Record<Exclude<Prediction, 'each'>, Calibrate> = {
  number: (truth, predictions, level) => [
    recalibrate(truth, kindOf(truth.target).isSquaredError ? predictions : predictions.map(Math.log), level),
  ],
  hazard: (truth, hazards, level) => [
    { slope: slopeOn(truth, hazards.map(Math.log), level), intercept: logRiskRatio(truth, hazards, level) },
  ],
  probabilities(truth, predictions, level) {
    const { name, classes, values } = truth.target
    const count = predictions.length / truth.rows
    return range(count)
      .slice(Number(count === 2))
      .map((k) => {
        const target = {
          name,
          ...classTarget(
            ['others', 'it'],
            values.map((value) => Number(value === k)),
          ),
        }
        const logits = values.map((_, row) => logit(predictions[row * count + k]))
        return {
          ...(count > 2 && { class: classes?.[k] }),
          ...recalibrate({ ...truth, target }, logits, level),
        }
      })
  },
}

/** For each target. Of more than two classes, each is set against the rest. */
export const calibrate = defineTask(
  'final-model.calibrate',
  (truth: Truth, { predictions, level }: { predictions: Float64Array; level: number }): Calibration[][] => {
    const parts = truth.target.parts ?? [truth.target]
    return predictionsByPart(parts, predictions).map((own, part) => {
      const { predicts } = targetCatalog[parts[part].task]
      return predicts === 'each' ? [] : calibrators[predicts]({ ...truth, target: parts[part] }, own, level)
    })
  },
)
