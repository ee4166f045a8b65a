import { isDeepStrictEqual } from 'node:util'
import type { Selection } from '../../../src-shared/api/selection.ts'
import { WinnowError } from '../../../src-shared/errors.ts'
import { formatEstimate, formatIndex, formatList } from '../../../src-shared/format.ts'
import { metricLabel, metricsFor } from '../../../src-shared/catalog/metrics.ts'
import type { Judge } from '../../selection/judge.ts'
import { isAtEnd, lastSet, setsAlong, type Move, type Path } from '../../selection/path.ts'
import { createSelector, pinnedBy, type Selector } from '../../selection/selector.ts'
import type { Decision } from '../../selection/stop.ts'
import { suggest, type Guide } from '../../selection/suggest.ts'
import { takeStep } from '../../selection/walk.ts'
import type { ProjectStore } from '../../store/project-store.ts'
import type { Dataset } from '../../table/dataset.ts'
import { quoted, suggestion } from '../../table/wording.ts'
import type { Context, OpenProject } from '../context.ts'
import { decisionOf, judgeOf } from './judging.ts'
import { activeBranch, columnsOf, pathOf, saveRecord, selectionDocument } from './record.ts'
import type { BranchRecord, SelectionRecord } from './record.ts'
import { isStale, selectionView } from './view.ts'

export const refuse = (message: string): WinnowError => new WinnowError('bad-request', message)

const selectors = new WeakMap<Dataset, { basis: string; selector: Selector }>()

/** The same object while the study is the same, because workers keep their bins by its folds. */
export function selectorOf(project: OpenProject): Selector {
  const { working, basis, setup } = project.study()
  const held = selectors.get(working)
  if (held?.basis === basis) return held.selector
  const selector = createSelector(working, project.learner(), setup, setup.seed)
  selectors.set(working, { basis, selector })
  return selector
}

export function checkMetric(project: OpenProject): void {
  const { setup, working } = project.study()
  const { classes, name, task } = working.target
  const suitable = metricsFor(working.target)
  if (suitable.includes(setup.metric)) return
  const holds = classes ? `has ${classes.length} classes` : 'is a number'
  throw new WinnowError(
    'bad-setup',
    `${metricLabel(setup.metric, task)} does not suit ${quoted(name)}, which ${holds}: choose among ${formatList(suitable)}.`,
  )
}

export function requireRecord({ store }: OpenProject): SelectionRecord {
  const record = store.get(selectionDocument)
  if (record) return record
  throw refuse('The exclusion has not been started. Start it first.')
}

type LogEntry = Parameters<ProjectStore['log']>

/** One job's hold on the saved selection. Every change is saved as it is made. */
export class Wizard {
  readonly context: Context
  record: SelectionRecord

  constructor(context: Context, record = requireRecord(context.project)) {
    this.context = context
    this.record = record
    context.project.study()
    if (isStale(context.project, record))
      throw refuse(
        'The data or the method has changed since these steps were taken. Start the exclusion again.',
      )
  }

  get branch(): BranchRecord {
    return activeBranch(this.record)
  }

  /** The steps that stand. */
  get path(): Path {
    return pathOf(this.record, this.branch)
  }

  get kept(): string[] {
    return lastSet(this.path).kept
  }

  get pinned(): string[] {
    return pinnedBy(this.record.variables, this.context.project.setup.keep)
  }

  get judge(): Judge {
    return judgeOf(this.context.project, this.record)
  }

  get decision(): Decision {
    return decisionOf(this.context.project.setup, this.judge, this.record.level)
  }

  get guide(): Guide {
    const { strategy } = this.branch
    const ranking = strategy.ordering === 'cxplain' ? this.record.ranking : null
    return {
      ...strategy,
      selector: selectorOf(this.context.project),
      pinned: this.pinned,
      ranking,
      forecasts: true,
    }
  }

  /** The saved suggestion, unless the pins have changed since. */
  get suggestion(): BranchRecord['suggestion'] {
    return isDeepStrictEqual(this.branch.suggestion?.pinned, this.pinned) ? this.branch.suggestion : null
  }

  /** The name of the variable that `column` is, or is part of. */
  variableNamed(column: string): string {
    const [name] = pinnedBy(this.record.variables, [column])
    if (name !== undefined) return name
    throw refuse(
      `${quoted(column)} is not among the columns being studied. ${suggestion(column, columnsOf(this.record))}`,
    )
  }

  save(changes: Partial<SelectionRecord>, entry?: LogEntry): void {
    const record = { ...this.record, ...changes }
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

  /** Makes `path` the branch's steps, and logs the last of them. */
  saveStep(path: Path): void {
    const { steps } = path
    const { kind, removed, returned, predicted, why, note, measurement } = steps[steps.length - 1]
    const before = setsAlong(path)[steps.length - 1].measurement
    const measured = formatEstimate(this.judge.loss('r2', before, measurement, this.record.level))
    const verb = { removed: 'Removed', screened: 'Screened out', returned: 'Brought back' }[kind]
    const foretold = predicted.sobol === undefined ? '' : `, foretold ${formatIndex(predicted.sobol)}`
    const where = this.record.branches.length > 1 ? ` in ${quoted(this.branch.name)}` : ''
    const text = `${verb} ${formatList([...removed, ...returned])}${where}. Measured loss ${measured}${foretold}.`
    this.saveBranch({ steps, position: steps.length, suggestion: null }, [kind, text, note ?? why])
  }

  async take(move: Move): Promise<void> {
    this.saveStep(await takeStep(this.guide, this.judge.shelf, this.path, move, this.context.run))
  }

  async suggest(): Promise<BranchRecord['suggestion']> {
    const { kept, pinned } = this
    if (isAtEnd(kept, pinned)) return null
    if (!this.suggestion)
      this.saveBranch({ suggestion: { ...(await suggest(this.guide, kept, this.context.run)), pinned } })
    return this.suggestion
  }

  view(): Selection {
    return selectionView(this.context.project, this.record)
  }

  /** The view once the next step has been found. */
  async ready(): Promise<Selection> {
    await this.suggest()
    return this.view()
  }
}
