import type { cxplainRoutes } from '../../../src-shared/api/cxplain.ts'
import type { Handlers } from '../context.ts'
import { applyTo } from './applied.ts'
import { computeExplanation } from './compute.ts'
import { rowContent } from './content.ts'
import { explainRows } from './rows.ts'
import { explanationDocument, explanationStatus } from './saved.ts'
import { findSubjects } from './subject.ts'

export const cxplainHandlers: Handlers<typeof cxplainRoutes> = {
  'cxplain.subjects': (_, { project }) => findSubjects(project),
  'cxplain.compute': (settings, context) => computeExplanation(context, settings),
  'cxplain.get'(_, { project }) {
    const saved = project.store.get(explanationDocument)
    return saved && { ...saved.explanation, ...explanationStatus(project, saved) }
  },
  'cxplain.apply': ({ file, reading }, context) => applyTo(file, reading, context),
  'cxplain.rows': explainRows,
  'cxplain.content': ({ source, row }, { project }) => rowContent(source, row, project),
}
