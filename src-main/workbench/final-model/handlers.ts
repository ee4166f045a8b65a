import type { finalModelRoutes } from '../../../src-shared/api/final-model.ts'
import { hasCutoff } from '../../../src-shared/catalog/targets.ts'
import { orRefusal, WinnowError } from '../../../src-shared/errors.ts'
import { variablesNamed } from '../../evaluation/cross-validation.ts'
import { coverageOf } from '../../final-model/intervals.ts'
import { columnsBehind, featuresOf } from '../../table/dataset.ts'
import type { Handlers } from '../context.ts'
import { requireFinal, savedFinalModel } from './open.ts'
import { scoreFile } from './score.ts'
import { predictionRulesOf } from './scorer.ts'

export const finalModelHandlers: Handlers<typeof finalModelRoutes> = {
  'finalModel.get'(_, context) {
    const { project } = context
    const found = orRefusal(() => requireFinal(project))
    if (found instanceof WinnowError) return null
    const model = savedFinalModel(context)
    const { learner, kept, data, hasEveryRow, cutoff, tested } = model
    const { target, level, intervals } = predictionRulesOf(model, project.setup.level)
    const positive = hasCutoff(target) ? target.classes?.[1] : undefined
    return {
      learner: learner.name,
      columns: columnsBehind(data, featuresOf(data, variablesNamed(data, kept))),
      rows: data.rows,
      hasEveryRow,
      test: tested.test,
      testedRows: tested.truth.rows,
      decision: positive === undefined ? null : { positive, cutoff, tested: found.final.cutoff },
      level,
      coverage: coverageOf(intervals, tested.truth, tested.predictions.kept),
    }
  },

  'model.predictFile': scoreFile,
}
