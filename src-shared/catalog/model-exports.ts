import { badRequest } from '../errors.ts'
import { formatList } from '../format.ts'
import type { LearnerName } from '../setup.ts'
import { exportingLearners, learnerCatalog } from './learners.ts'

/** The forms in which the final model can be written, by file extension. */
export const modelExports = {
  onnx: { label: 'ONNX', learners: exportingLearners },
  sql: { label: 'SQL', learners: ['linear', 'additive'] as LearnerName[] },
}

/** The form that the file's name asks for. Throws where the learner has none such. */
export function requireExport(learner: LearnerName, path: string): keyof typeof modelExports {
  const format = /\.sql$/i.test(path) ? 'sql' : 'onnx'
  const { label, learners } = modelExports[format]
  if (learners.includes(learner)) return format
  throw badRequest(
    `"${learnerCatalog[learner].label}" cannot be exported as ${label}. These learners can: ${formatList(learners)}.`,
  )
}
