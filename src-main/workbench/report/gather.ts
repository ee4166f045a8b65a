import type { Call } from '../../../src-shared/api/index.ts'
import type { ResultStatus } from '../../../src-shared/api/saved.ts'
import { badSetup } from '../../../src-shared/errors.ts'
import { message } from '../../../src-shared/message.ts'
import { version } from '../../compute/version.ts'
import type { ReportContents } from '../../report/contents.ts'
import { describeSetting, settingNames } from '../project/setup-changes.ts'

/** The saved results, as the window would show them. A stale one is named and left out. */
export async function gatherContents(call: Call): Promise<ReportContents> {
  const state = await call('project.state', {})
  if (!state?.study) {
    throw badSetup(message`There is nothing to report yet. ${state?.obstacle ?? 'Open a project.'}`)
  }
  const { name, source, setup, study } = state
  const outdated: string[] = []
  const earlier: string[] = []
  function current<Result extends ResultStatus>(title: string, result: Result | null): Result | null {
    if (result?.earlier) earlier.push(title)
    if (result?.stale) outdated.push(title)
    return result?.stale ? null : result
  }
  const selection = await call('selection.get', {})
  return {
    name,
    version,
    writtenAt: new Date().toISOString(),
    source,
    setup,
    settings: settingNames.map((setting) => describeSetting(setup, setting)),
    study,
    log: await call('project.log', {}),
    outdated,
    earlier,
    timesOpened: selection?.timesOpened ?? 0,
    learnerScores: current('the learners’ scores', await call('learnerScores.get', {})),
    monotoneCost: current('the cost of the directions', await call('monotoneCost.get', {})),
    wrapped: await call('model.get', {}),
    modelUse: current('what the model uses', await call('modelUse.get', {})),
    ranking: current('the indices', await call('importance.get', {})),
    interactions: current('the interactions', await call('importance.interactions.get', {})),
    selection: current('the exclusion', selection),
    finalModel: await call('finalModel.get', {}),
    reasons: await call('reasons.list', {}),
    explanation: current('the explanations', await call('cxplain.get', {})),
    rowShapley: current('the Shapley values for rows', await call('rowShapley.get', {})),
    rechecks: (await call('recheck.get', {})).filter((one) => current(`the check of ${one.file.name}`, one)),
  }
}
