import { z } from 'zod'
import { modelUseSchema, rowShapleySchema, type modelRoutes } from '../../../src-shared/api/model.ts'
import { defineDocument, type DocumentKind } from '../../store/document.ts'
import type { Handlers, OpenProject } from '../context.ts'
import { approve } from './approvals.ts'
import { explainRows } from './explain-rows.ts'
import { measureModelUse } from './model-use.ts'
import { predictFile, predictTable } from './predict.ts'
import { describeWrapping, modelBasis, wrappingDocument } from './stored-wrapping.ts'
import { removeModel, tryModel, wrapModel } from './wrap.ts'

type Saved<Result> = DocumentKind<{ basis: string; result: Result }>

const modelUseDocument = defineDocument(
  'model-use',
  z.object({ basis: z.string(), result: modelUseSchema.omit({ stale: true }) }),
)
const rowShapleyDocument = defineDocument(
  'row-shapley',
  z.object({ basis: z.string(), result: rowShapleySchema.omit({ stale: true }) }),
)

async function computed<Result>(project: OpenProject, kind: Saved<Result>, compute: () => Promise<Result>) {
  const basis = modelBasis(project)
  const result = await compute()
  project.store.put(kind, { basis, result })
  return { ...result, stale: false }
}

function saved<Result>(project: OpenProject, kind: Saved<Result>) {
  const document = project.store.get(kind)
  return document && { ...document.result, stale: document.basis !== modelBasis(project) }
}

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
      store.remove(modelUseDocument)
    })
    return null
  },
  async 'model.approve'({ command }, { settingsFolder }) {
    await approve(settingsFolder, command)
    return null
  },
  'model.predict': ({ rows }, context) => predictTable(rows, context),
  'model.predictFile': ({ file, out }, context) => predictFile(file, out, context),
  'modelUse.compute': (_, context) =>
    computed(context.project, modelUseDocument, () => measureModelUse(context)),
  'modelUse.get': (_, { project }) => saved(project, modelUseDocument),
  'rowShapley.compute': (request, context) =>
    computed(context.project, rowShapleyDocument, () => explainRows(request, context)),
  'rowShapley.get': (_, { project }) => saved(project, rowShapleyDocument),
}
