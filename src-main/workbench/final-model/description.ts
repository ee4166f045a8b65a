import {
  descriptionSchema,
  type Description,
  type descriptionRoutes,
} from '../../../src-shared/api/description.ts'
import type { ResultStatus } from '../../../src-shared/api/saved.ts'
import { WinnowError } from '../../../src-shared/errors.ts'
import { message } from '../../../src-shared/message.ts'
import { describeTargets } from '../../final-model/description/describe.ts'
import { summariseColumns } from '../../final-model/description/summaries.ts'
import type { FinalModel } from '../../final-model/final-model.ts'
import type { Context, Handlers } from '../context.ts'
import { descriptionProvenance } from '../dependencies.ts'
import { defineResult } from '../provenance.ts'
import { metricRefusal } from '../selection/decision.ts'
import { selectionDocument } from '../selection/record.ts'
import { requireFinal, withFinalModel } from './open.ts'
import { compareSimpler } from './simpler.ts'

const saved = defineResult('description', descriptionSchema, (project) => {
  const final = project.store.get(selectionDocument)?.final
  return descriptionProvenance(project, final ? [final.kept, final.models, final.predictions] : null)
})

async function describe(context: Context, model: FinalModel): Promise<Description> {
  const { setup, ...study } = context.project.study()
  const { weights, groups, times } = model.data
  const sets = study.sealed.rows > 0 ? (['all', 'working', 'sealed'] as const) : (['all'] as const)
  const isScorable = metricRefusal(setup, study.all.target) === null
  return {
    learner: model.learner.name,
    rows: model.data.rows,
    level: setup.level,
    test: model.tested.test,
    allowsFor: ([weights && 'weights', groups && 'groups', times && 'time'] as const).filter(
      (one) => one !== null,
    ),
    targets: await describeTargets(model, setup, context.run),
    rowSets: sets.map((name) => ({ name, rows: study[name].rows })),
    summaries: summariseColumns(
      sets.map((name) => study[name]),
      model.fit.inputs,
    ),
    simpler: isScorable ? await compareSimpler(context, model.kept) : null,
  }
}

/** The saved description while it stands, and else a new one. */
async function describeFinalModel(context: Context): Promise<Description & ResultStatus> {
  const { project } = context
  requireFinal(project)
  const known = saved.get(project)
  if (known && !known.stale && !known.earlier) return known
  return saved.save(project, await withFinalModel(context, (model) => describe(context, model)))
}

/** A pipeline of the analyst's that cannot run must not keep them from the rest of the report. */
export async function descriptionForReport(context: Context): Promise<Description | undefined> {
  try {
    return await describeFinalModel(context)
  } catch (error) {
    if (!(error instanceof WinnowError) || error.code === 'cancelled') throw error
    context.run.notice(message`The report does not describe the final model. ${error.full}`)
  }
}

export const descriptionHandlers: Handlers<typeof descriptionRoutes> = {
  'description.compute': (_, context) => describeFinalModel(context),
  'description.get': (_, { project }) => saved.get(project),
}
