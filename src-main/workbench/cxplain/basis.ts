import { fingerprint } from '../../compute/fingerprint.ts'
import type { OpenProject } from '../context.ts'
import { studyOrNull, wrappingDocument } from '../model/stored-wrapping.ts'

/** Names the data and the model that is explained. Settings of the other methods do not outdate an explanation. */
export function explanationBasis(project: OpenProject): string {
  const wrapped = project.store.get(wrappingDocument)
  const model = wrapped ? [wrapped.kept, wrapped.binding] : project.learner().fingerprint
  return fingerprint(project.study().dataBasis, model)
}

export const isStale = (project: OpenProject, basis: string): boolean =>
  !studyOrNull(project) || explanationBasis(project) !== basis
