import { exportingLearners, learnerCatalog } from '../../../src-shared/catalog/learners.ts'
import { badRequest } from '../../../src-shared/errors.ts'
import { formatList } from '../../../src-shared/format.ts'
import type { Context } from '../context.ts'
import { writeOutput } from '../output.ts'
import { withFinalModel } from './open.ts'

export const exportModel = (context: Context, path: string): Promise<{ path: string; columns: string[] }> =>
  withFinalModel(context, async ({ learner, fit }) => {
    const { label, exports } = learnerCatalog[learner.name]
    if (!fit.stored || !exports)
      throw badRequest(
        `"${label}" cannot be exported as ONNX. These learners can: ${formatList(exportingLearners)}.`,
      )
    const { exportOnnx } = await import('../../learners/onnx/export.ts')
    await writeOutput(context.project, { path }, [exportOnnx(fit.stored)])
    context.project.store.log('export', 'Exported the final model as ONNX.')
    return { path, columns: fit.inputs }
  })
