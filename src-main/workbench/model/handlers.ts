import { modelUseSchema, rowShapleySchema, type modelRoutes } from '../../../src-shared/api/model.ts'
import type { Handlers } from '../context.ts'
import { modelUseProvenance, rowShapleyProvenance } from '../dependencies.ts'
import { defineResult } from '../provenance.ts'
import { approve } from './approvals.ts'
import { explainRows, withRow } from './explain-rows.ts'
import { measureModelUse } from './model-use.ts'
import { predictTable } from './predict.ts'
import { wrappingDocument } from './stored-wrapping.ts'
import { describeWrapping, removeModel, tryModel, wrapModel } from './wrap.ts'

const savedModelUse = defineResult('model-use', modelUseSchema, modelUseProvenance)
const savedRowShapley = defineResult('row-shapley', rowShapleySchema, rowShapleyProvenance)

export const modelHandlers: Handlers<typeof modelRoutes> = {
  'model.try': tryModel,
  'model.wrap': wrapModel,
  'model.get'(_, context) {
    const stored = context.project.store.get(wrappingDocument)
    return stored && describeWrapping(stored, context)
  },
  'model.remove'(_, context) {
    const { store } = context.project
    store.transaction(() => {
      removeModel(context)
      store.remove(savedModelUse.document)
    })
    return null
  },
  async 'model.approve'({ command }, { settingsFolder }) {
    await approve(settingsFolder, command)
    return null
  },
  'model.predict': ({ rows }, context) => predictTable(rows, context),
  'modelUse.compute': async (_, context) =>
    savedModelUse.save(context.project, await measureModelUse(context)),
  'modelUse.get': (_, { project }) => savedModelUse.get(project),
  'rowShapley.compute': async (request, context) =>
    savedRowShapley.save(context.project, await explainRows(request, context)),
  'rowShapley.addRow': async ({ row }, context) =>
    savedRowShapley.save(context.project, await withRow(savedRowShapley.get(context.project), row, context)),
  'rowShapley.get': (_, { project }) => savedRowShapley.get(project),
}
