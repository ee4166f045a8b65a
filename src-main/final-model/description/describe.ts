import type { TargetDescription } from '../../../src-shared/api/description.ts'
import { horizonOf } from '../../../src-shared/scoring/follow-up.ts'
import type { Setup } from '../../../src-shared/setup.ts'
import type { Run } from '../../compute/run.ts'
import { withDirections } from '../../learners/monotone.ts'
import type { StoredModel } from '../../learners/stored-model.ts'
import type { Dataset, Feature } from '../../table/dataset.ts'
import type { FinalModel } from '../final-model.ts'
import { measureWithBands, type Measure } from './bands.ts'
import { calibrate } from './calibration.ts'
import { contrastsOf, penalisedCoefficients, refitUnpenalised, termsOf } from './coefficients.ts'
import { traceEffects } from './effects.ts'

/** With only the features that the model reads. The analyst's pipeline gets a date whole. */
function dataRead({ data, fit: { stored, inputs } }: FinalModel): Dataset {
  const isRead = ({ name, column, datePart }: Feature) =>
    stored?.features.some((feature) => feature.name === name) ??
    (inputs.includes(column) && (datePart ?? 'days') === 'days')
  return { ...data, features: data.features.filter(isRead), variables: [] }
}

/** How each kept column acts on each target, and how well the test found the model calibrated. */
export async function describeTargets(
  model: FinalModel,
  setup: Setup,
  run: Run,
): Promise<TargetDescription[]> {
  const { learner, tested } = model
  const { level, seed } = setup
  const { pool, signal } = run
  const data = dataRead(model)
  const targets = data.target.parts ?? [data.target]
  const isLinear = learner.name === 'linear'
  const contrasts = isLinear ? data.features.flatMap(contrastsOf) : []
  const tracings = traceEffects(data, seed, run)
  const ofCoefficients = targets.map(
    (_, part): Measure =>
      ({ stored }) =>
        isLinear ? penalisedCoefficients(stored as StoredModel, part, contrasts) : new Float64Array(),
  )
  const measures = [...tracings.map(({ measure }) => measure), ...ofCoefficients]
  const [measured, calibrations, refitted] = await Promise.all([
    measureWithBands({ ...model, level, seed }, measures, run),
    pool.run(calibrate, tested.truth, { predictions: tested.predictions.kept, level }, signal),
    Promise.all(
      targets.map((target) =>
        isLinear
          ? pool.run(refitUnpenalised, { ...withDirections(data, setup), target }, level, signal)
          : null,
      ),
    ),
  ])
  return targets.map((target, part) => ({
    name: target.name,
    task: target.task,
    classes: target.classes,
    horizon: horizonOf(target) ?? null,
    effects: tracings.map(({ effectOf }, feature) => effectOf(measured[feature], part)),
    ...termsOf(contrasts, refitted[part], measured[tracings.length + part], target.classes),
    calibration: calibrations[part],
  }))
}
