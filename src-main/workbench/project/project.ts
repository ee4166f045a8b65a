import { basename } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type { ProjectState, Source, StudySummary } from '../../../src-shared/api/project.ts'
import { learnerCatalog } from '../../../src-shared/catalog/learners.ts'
import { requireTask } from '../../../src-shared/catalog/targets.ts'
import { badRequest, WinnowError } from '../../../src-shared/errors.ts'
import { followUpOf, horizonOf } from '../../../src-shared/scoring/follow-up.ts'
import type { Setup } from '../../../src-shared/setup.ts'
import { fingerprint } from '../../compute/fingerprint.ts'
import { remembered } from '../../compute/remembered.ts'
import { sum } from '../../compute/statistics.ts'
import type { Learner } from '../../learners/learner.ts'
import { learnerNamed } from '../../learners/learners.ts'
import { constrained } from '../../learners/monotone.ts'
import type { ProjectStore } from '../../store/project-store.ts'
import type { Target } from '../../table/dataset.ts'
import { OpenQuestion } from '../../table/open-question.ts'
import { readSpellings, type SourceFile } from '../../table/read/index.ts'
import { checkGroupsApart } from '../../table/roles.ts'
import type { Table } from '../../table/table.ts'
import { outputNamesOf } from '../../targets/parts.ts'
import type { OpenProject } from '../context.ts'
import { wrappingDocument } from '../model/stored-wrapping.ts'
import { wrappedLearner } from '../model/wrapped-learner.ts'
import type { Study } from '../study.ts'
import { carriedSetup } from './carried-setup.ts'
import { Contents } from './contents.ts'
import type { Imported } from './origin.ts'

export const projectExtension = '.winnow'

function factsOfTarget(target: Target): Pick<StudySummary, 'followUp' | 'targets' | 'outputs'> {
  const { parts, sources } = target
  if (parts)
    return { targets: parts.map(({ name, task }) => ({ name, task })), outputs: outputNamesOf(parts) }
  const states = sources?.event?.levels
  return states
    ? { followUp: { states, events: sum(followUpOf(target).events), horizon: horizonOf(target) } }
    : {}
}

export class Project implements OpenProject {
  readonly store: ProjectStore
  contents: Contents
  #settingsFolder: string
  #held: { study: Study; pipeline: string } | null = null
  #spellingsIn = remembered(({ reading }: Source) => readSpellings(this.sourceFile(), reading))

  constructor(store: ProjectStore, contents: Contents, settingsFolder: string) {
    this.store = store
    this.contents = contents
    this.#settingsFolder = settingsFolder
  }

  get name(): string {
    return this.store.path ? basename(this.store.path, projectExtension) : this.source.name
  }

  get source(): Source {
    return this.contents.source
  }

  get setup(): Setup {
    return this.contents.setup
  }

  get table(): Table {
    return this.contents.table
  }

  change(contents: Contents): void {
    contents.save(this.store, this.contents)
    this.contents = contents
  }

  configure(patch: Partial<Setup>): void {
    const changed = new Contents(this.source, this.table, { ...this.setup, ...patch }, this.contents)
    if (changed.setup.columnGroups.length > this.setup.columnGroups.length)
      checkGroupsApart(this.table, changed.setup.columnGroups)
    this.change(changed.withoutStaleClass(this.contents).withOwnMetric(patch, this.contents))
  }

  /** The setup for the table as it has been read again. Only a change of columns or sheet takes settings away. */
  setupFor({ source, table }: Imported): Setup {
    const layoutOf = ({ columns, reading }: Source) => [columns, reading.sheet]
    return isDeepStrictEqual(layoutOf(source), layoutOf(this.source))
      ? this.setup
      : carriedSetup(this.setup, table)
  }

  sourceFile(): SourceFile {
    if (this.#isOfImages) {
      throw badRequest('This project was made from a folder of images, so it holds no file of a table.')
    }
    return { name: this.source.name, bytes: this.store.getFile(this.source.sha256) }
  }

  async spellings(): Promise<Map<string, string>> {
    return this.#isOfImages ? new Map() : this.#spellingsIn(this.source)
  }

  get #isOfImages(): boolean {
    return this.table.columns.some((column) => 'images' in column)
  }

  learner(): Learner {
    const {
      setup: { learner: name },
      data,
    } = this.contents
    if (!(data instanceof WinnowError)) requireTask(learnerCatalog[name], data.all.target)
    return name === 'wrapped'
      ? wrappedLearner(this, this.#settingsFolder)
      : constrained(learnerNamed(name), this.setup)
  }

  study(): Study {
    const { source, setup, data } = this.contents
    if (data instanceof WinnowError) throw data
    // What is remembered by the study includes the learner, which a new wrapping may change.
    const pipeline = fingerprint(setup.learner === 'wrapped' && this.store.get(wrappingDocument))
    if (this.#held?.study.setup !== setup || this.#held.pipeline !== pipeline)
      this.#held = { study: { ...data, source, setup }, pipeline }
    return this.#held.study
  }

  studyOrNull(): Study | null {
    return this.contents.data instanceof WinnowError ? null : this.study()
  }

  state(): ProjectState {
    const { source, setup, data } = this.contents
    const about = { path: this.store.path, name: this.name, source, setup }
    if (data instanceof WinnowError)
      return {
        ...about,
        study: null,
        obstacle: data.full,
        ...(data instanceof OpenQuestion && { answers: data.answers }),
      }
    const study = {
      task: data.all.target.task,
      taskReason: data.all.target.reason ?? null,
      rivalTasks: data.all.target.rivals ?? [],
      classes: data.all.target.classes,
      ...factsOfTarget(data.all.target),
      variables: data.all.variables.map((variable) => variable.name),
      workingRows: data.working.rows,
      sealedRows: data.sealed.rows,
      group: data.repeats.group,
      groupsCopies: data.repeats.groupsCopies,
      notes: data.notes,
      doubts: data.doubts,
    }
    return { ...about, study, obstacle: null }
  }
}
