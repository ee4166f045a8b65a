import {
  decisionSchema,
  type Decision,
  type OwnChoices,
  type Selection,
} from '../../../src-shared/api/selection.ts'
import { activeBranch, setsAlong } from '../../../src-shared/choice.ts'
import { badRequest } from '../../../src-shared/errors.ts'
import { countOf, formatEstimate, formatIndex, formatList } from '../../../src-shared/format.ts'
import { describeReason } from '../../../src-shared/present/selection-path.ts'
import type { Archive } from '../../evaluation/archive.ts'
import { ownChoices, termsAfter } from '../../selection/own-steps.ts'
import { isAtEnd, lastSet, type Path } from '../../selection/path.ts'
import { createProblem, pinnedBy, type SelectionProblem } from '../../selection/problem.ts'
import { suggest, type Search } from '../../selection/suggest.ts'
import type { ProjectStore } from '../../store/project-store.ts'
import { quoted, suggestion } from '../../table/wording.ts'
import type { Context, OpenProject } from '../context.ts'
import { selectionProvenance } from '../dependencies.ts'
import { archiveOf, lastForProject, requireDecision } from './decision.ts'
import {
  columnsOf,
  keepOf,
  pathOf,
  saveRecord,
  selectionDocument,
  selectionStatus,
  termsOf,
} from './record.ts'
import type { BranchRecord, SelectionRecord } from './record.ts'
import { withSteps } from './set-aside.ts'
import { selectionView, standingSuggestion } from './view.ts'

const lastProblem = lastForProject<SelectionProblem>()

/** The same object while the study is the same, because workers keep their bins by its folds. */
export function problemOf(project: OpenProject): SelectionProblem {
  const { working, setup } = project.study()
  return lastProblem(project.store, [selectionProvenance(project), setup.level], () =>
    createProblem(working, project.learner(), setup, setup.seed),
  )
}

/** Why no step can be added, if none can. New fits would not compare with those in the archive. */
export function whyClosed(project: OpenProject, record: SelectionRecord): string | null {
  const { stale, earlier } = selectionStatus(project, record)
  if (stale) return 'The data or the method has changed since these steps were taken.'
  return earlier
    ? 'These steps were taken by an earlier version of Winnow’s methods, and stay as they are.'
    : null
}

function requireRecord({ store }: OpenProject): SelectionRecord {
  const record = store.get(selectionDocument)
  if (record) return record
  throw badRequest('The exclusion has not been started. Start it first.')
}

type LogEntry = Parameters<ProjectStore['log']>

/** One job's hold on the saved selection. Every change is saved as it is made. */
export class Wizard {
  readonly context: Context
  readonly archive: Archive
  record: SelectionRecord
  /** The record before this job's first step. Only its steps are ever set aside, and not those that a run tries. */
  #beforeSteps: SelectionRecord | null = null

  constructor(context: Context, record = requireRecord(context.project)) {
    this.context = context
    const withPins = (branch: BranchRecord) => ({
      ...branch,
      keep: keepOf(record, branch, context.project.setup),
    })
    this.record = { ...record, branches: record.branches.map(withPins) }
    context.project.study()
    const closed = whyClosed(context.project, record)
    if (closed) throw badRequest(`${closed} Start the exclusion again.`)
    this.archive = archiveOf(context.project.store, record, context.project.setup.cutoff)
  }

  get branch(): BranchRecord {
    return activeBranch(this.record)
  }

  /** The steps that stand. */
  get path(): Path {
    return pathOf(this.record, this.branch)
  }

  get kept(): string[] {
    return lastSet(this.path)
  }

  get pinned(): string[] {
    return pinnedBy(this.record.variables, this.context.project.setup.keep)
  }

  get own(): OwnChoices {
    return ownChoices(this.path, this.pinned)
  }

  get level(): number {
    return this.context.project.setup.level
  }

  /** Refuses a metric that these rows cannot give. */
  requireDecision(): Decision {
    return requireDecision(this.context.project.setup, this.archive.truth.target, this.archive)
  }

  get search(): Search {
    const { strategy } = this.branch
    const explained: Pick<Search, 'ranking' | 'rankOn'> = {
      ranking: this.record.ranking,
      rankOn: async (data, run) =>
        (await import('../cxplain/ranking.ts')).cxplainRankingOn(data, { ...this.context, run }),
    }
    return {
      ...strategy,
      ...termsOf(this.record, this.branch, this.context.project.setup),
      problem: problemOf(this.context.project),
      ...(strategy.ordering === 'cxplain' ? explained : { ranking: null }),
      forecasts: true,
    }
  }

  get suggestion(): BranchRecord['suggestion'] {
    return standingSuggestion(this.branch, termsAfter(this.path, this.search), this.level)
  }

  /** The name of the variable that `column` is, or is part of. */
  variableNamed(column: string): string {
    const [name] = pinnedBy(this.record.variables, [column])
    if (name !== undefined) return name
    throw badRequest(
      `${quoted(column)} is not among the columns being studied. ${suggestion(column, columnsOf(this.record))}`,
    )
  }

  save(changes: Partial<SelectionRecord>, entry?: LogEntry): void {
    const record = { ...this.record, verdicts: null, archive: this.archive.entries, ...changes }
    saveRecord(this.context.project.store, record, entry)
    this.record = record
  }

  saveBranch(changes: Partial<BranchRecord>, entry?: LogEntry): void {
    const { branch } = this
    this.save(
      { branches: this.record.branches.map((one) => (one === branch ? { ...one, ...changes } : one)) },
      entry,
    )
  }

  /** Goes to a branch, and makes its pins the setup's. */
  enter(branch: BranchRecord, entry: LogEntry): void {
    const { project } = this.context
    const branches = this.record.branches.toSpliced(branch.id - 1, 1, branch)
    project.store.transaction(() => {
      this.save({ branches, activeBranch: branch.id }, entry)
      project.configure({ keep: branch.keep })
    })
  }

  /** Makes `path` the branch's steps. */
  savePath({ steps }: Path, entry?: LogEntry): void {
    this.save(withSteps((this.#beforeSteps ??= this.record), steps), entry)
  }

  /** The same, and logs the last of them. */
  saveStep(path: Path): void {
    const { steps } = path
    const { kind, removed, returned, predicted, reason, note } = steps[steps.length - 1]
    const [before, after] = setsAlong(path).slice(-2)
    const measured = formatEstimate(this.archive.gain(before, this.level, after))
    const verb = { removed: 'Removed', screened: 'Screened out', returned: 'Brought back' }[kind]
    const forecast = predicted.sobol === undefined ? '' : `, foretold ${formatIndex(predicted.sobol)}`
    const where = this.record.branches.length > 1 ? ` in ${quoted(this.branch.name)}` : ''
    const text = `${verb} ${formatList([...removed, ...returned])}${where}. Measured loss ${measured}${forecast}.`
    this.savePath(path, [kind, text, note ?? describeReason(reason)])
  }

  async suggest(): Promise<BranchRecord['suggestion']> {
    const { kept, level } = this
    const search = termsAfter(this.path, this.search)
    const { pinned } = search
    if (isAtEnd(kept, pinned)) return null
    if (!this.suggestion)
      this.saveBranch({
        suggestion: { ...(await suggest(search, kept, this.context.run)), pinned, level },
      })
    return this.suggestion
  }

  /** A finished path that this job has set aside is left at its recommendation. */
  #settleSetAside(): void {
    const { project, run } = this.context
    const place = this.#beforeSteps?.branches.length
    if (place === undefined || place >= this.record.branches.length) return
    const aside = this.record.branches[place]
    const { provisional, position } = selectionView(project, this.record).branches[place].recommendation
    if (!provisional) this.save({ branches: this.record.branches.with(place, { ...aside, position }) })
    const text = `The path has taken another way. Its ${countOf(aside.steps.length, 'earlier step')}, with any notes, ${aside.steps.length === 1 ? 'is' : 'are'} kept as the branch ${quoted(aside.name)}.`
    project.store.log('branch', text)
    run.notice(text)
  }

  /** Ends a job: what it shows is saved as the decision and the verdicts in force. */
  view(): Selection {
    this.#settleSetAside()
    const view = selectionView(this.context.project, this.record)
    const recommendations = view.branches.map(({ recommendation }) => recommendation)
    const verdicts = { pinned: view.pinned, recommendations, conclusion: view.holdout }
    this.save({ decision: decisionSchema.parse(view), verdicts })
    return view
  }
}
