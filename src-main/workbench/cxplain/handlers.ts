import type { cxplainRoutes } from '../../../src-shared/api/cxplain.ts'
import { countOf } from '../../../src-shared/format.ts'
import type { Handlers } from '../context.ts'
import { applyTo } from './applied.ts'
import { computeExplanation } from './compute.ts'
import { rowContent } from './content.ts'
import { explainRows } from './rows.ts'
import { explanationDocument, explanationStatus, otherDocument, switchExplanations } from './saved.ts'
import { findSubjects } from './subject.ts'

export const cxplainHandlers: Handlers<typeof cxplainRoutes> = {
  'cxplain.subjects': (_, { project }) => findSubjects(project),
  'cxplain.compute': (settings, context) => computeExplanation(context, settings),
  'cxplain.get'(_, { project }) {
    const saved = project.store.get(explanationDocument)
    if (!saved) return null
    const { explanation, explainer, keptRows } = saved
    const status = explanationStatus(project, saved)
    if (status.earlier && !explainer && keptRows < (project.studyOrNull()?.working.rows ?? 0))
      explanation.warnings.push(
        `The earlier version kept Ω for ${countOf(keptRows, 'row')}. The others are left out until this is computed again.`,
      )
    return { ...explanation, ...status, hasOther: project.store.get(otherDocument) !== null }
  },
  'cxplain.switch': (_, { project }) => switchExplanations(project),
  'cxplain.apply': ({ file, reading }, context) => applyTo(file, reading, context),
  'cxplain.rows': explainRows,
  'cxplain.content': ({ row, ...source }, context) => rowContent(source, row, context),
}
