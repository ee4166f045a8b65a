import type { Stop } from '../../../src-shared/selection-facts.ts'
import { aliasesOf, createProblem, pinnedBy } from '../../selection/problem.ts'
import { selectColumns } from '../../selection/walk.ts'
import type { Dataset } from '../../table/dataset.ts'
import type { Context } from '../context.ts'
import { requireFinal } from '../final-model/open.ts'
import { termsOf } from '../selection/record.ts'

/** The final choice's strategy on other rows, under the project's settings. */
export async function selectAgain({ project, run }: Context, data: Dataset): Promise<Stop> {
  const { setup } = project
  const { record, final } = requireFinal(project)
  const isByExplainer = final.strategy.ordering === 'cxplain'
  if (isByExplainer)
    run.notice('The new rows are ordered by Sobol, since the CXPlain explainer belongs to the old ones.')
  const terms = termsOf(record, record.branches[final.branch - 1], setup)
  const search = {
    ...final.strategy,
    ordering: isByExplainer ? 'sobol' : final.strategy.ordering,
    problem: createProblem(data, project.learner(), setup, setup.seed),
    ...terms,
    pinned: pinnedBy(aliasesOf(data), terms.pinned),
    ranking: null,
    forecasts: false,
  }
  return selectColumns(search, setup, run)
}
