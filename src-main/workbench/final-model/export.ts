import { modelExports, requireExport } from '../../../src-shared/catalog/model-exports.ts'
import { exportSql } from '../../learners/sql/export.ts'
import type { StoredModel } from '../../learners/stored-model.ts'
import type { Context } from '../context.ts'
import { writeOutput } from '../output.ts'
import { withFinalModel } from './open.ts'

export const exportModel = (context: Context, path: string): Promise<{ path: string; columns: string[] }> =>
  withFinalModel(context, async ({ learner, fit }) => {
    const { project } = context
    const format = requireExport(learner.name, path)
    const stored = fit.stored as StoredModel
    const spellings = await project.spellings()
    const { exportOnnx } = await import('../../learners/onnx/export.ts')
    await writeOutput(project, { path }, [
      format === 'sql'
        ? exportSql(stored, spellings)
        : exportOnnx(stored, { spellings, dateOrder: project.source.reading.dateOrder }),
    ])
    project.store.log('export', `Exported the final model as ${modelExports[format].label}.`)
    return { path, columns: fit.inputs }
  })
