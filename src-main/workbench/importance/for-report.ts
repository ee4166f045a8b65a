import type { Ranking } from '../../../src-shared/api/importance.ts'
import type { Selection } from '../../../src-shared/api/selection.ts'
import { learnerCatalog } from '../../../src-shared/catalog/learners.ts'
import { reportedBranch } from '../../../src-shared/choice.ts'
import { presentRanking } from '../../../src-shared/present/importance.ts'
import { rankColumns } from '../../importance/ranking.ts'
import type { Context } from '../context.ts'
import { problemOf } from '../selection/wizard.ts'
import { agreeWithSelection } from './beside-selection.ts'
import { savedRanking } from './documents.ts'

/**
 * The indices of a tested selection's columns, unless they were too many to go one by one, or the learner is the analyst's
 * own program. Only the fits are saved, so a project that is read-only can be reported on.
 */
export async function rankingForReport(
  { project, run }: Context,
  selection: Selection | null,
): Promise<Ranking | null> {
  if (!selection?.holdout || selection.earlier || savedRanking.get(project)) return null
  if (learnerCatalog[selection.learner].isExternal) return null
  if (reportedBranch(selection).steps[0]?.kind !== 'removed') return null
  const facts = await rankColumns(problemOf(project).estimator, project.learner(), run)
  return agreeWithSelection(project, presentRanking(facts))
}
