import type { Ranking } from '../../../src-shared/api/importance.ts'
import { activeBranch, reportedBranch } from '../../../src-shared/choice.ts'
import { besideKept } from '../../../src-shared/present/importance.ts'
import { without } from '../../compute/without.ts'
import type { OpenProject } from '../context.ts'
import { selectionDocument } from '../selection/record.ts'
import { selectionView } from '../selection/view.ts'

/** No column that is chosen or recommended is said to have no signal, unless it is there only for its pin. */
export function agreeWithSelection<Result extends Ranking>(project: OpenProject, ranking: Result): Result {
  const record = project.store.get(selectionDocument)
  const selection = record && selectionView(project, record)
  if (!selection || selection.stale) return ranking
  const recommended = [reportedBranch(selection), activeBranch(selection)].flatMap(({ recommendation }) =>
    recommendation.provisional ? [] : recommendation.kept,
  )
  const kept = without([...(selection.holdout?.kept ?? []), ...recommended], selection.pinned)
  return { ...ranking, features: besideKept(ranking.features, kept) }
}
