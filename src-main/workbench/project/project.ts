import { basename } from 'node:path'
import { sourceSchema, type ProjectState, type Source } from '../../../src-shared/api/project.ts'
import { WinnowError } from '../../../src-shared/errors.ts'
import { setupSchema, type Setup } from '../../../src-shared/setup.ts'
import type { Learner } from '../../models/learner.ts'
import { learnerNamed } from '../../models/learners.ts'
import { defineDocument } from '../../store/document.ts'
import type { ProjectStore } from '../../store/project-store.ts'
import { checkSetupNames } from '../../table/build-dataset.ts'
import type { SourceFile } from '../../table/read/index.ts'
import type { Table } from '../../table/table.ts'
import type { OpenProject } from '../context.ts'
import { wrappedLearner } from '../model/wrapped-learner.ts'
import { dataSetupKey, methodBasis, prepareStudyData, type Study, type StudyData } from '../study.ts'

export const sourceDocument = defineDocument('source', sourceSchema)
export const setupDocument = defineDocument('setup', setupSchema)

export const projectExtension = '.winnow'

function attemptStudy(source: Source, table: Table, setup: Setup): StudyData | WinnowError {
  try {
    return prepareStudyData(source, table, setup)
  } catch (error) {
    if (error instanceof WinnowError) return error
    throw error
  }
}

/** A table and its setup, with the study that they give or the reason why they give none. */
export class Contents {
  readonly source: Source
  readonly table: Table
  readonly setup: Setup
  readonly data: StudyData | WinnowError

  /** `earlier` lends its study where only the method changed, so that workers keep the data they hold. */
  constructor(source: Source, table: Table, setup: Setup, earlier?: Contents) {
    checkSetupNames(table, setup)
    this.source = source
    this.table = table
    this.setup = setup
    const isSameData = earlier?.table === table && dataSetupKey(earlier.setup) === dataSetupKey(setup)
    this.data = isSameData ? earlier.data : attemptStudy(source, table, setup)
  }

  static load(store: ProjectStore): Contents {
    const source = store.get(sourceDocument)
    const setup = store.get(setupDocument)
    if (!source || !setup)
      throw new WinnowError('bad-project', `"${store.path}" is damaged: it holds no table.`)
    return new Contents(source, store.getTable(source.rows), setup)
  }
}

export class Project implements OpenProject {
  readonly store: ProjectStore
  contents: Contents
  #settingsFolder: string
  #study: Study | null = null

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

  sourceFile(): SourceFile {
    if (this.table.columns.some((column) => 'images' in column)) {
      throw new WinnowError(
        'bad-request',
        'This project was made from a folder of images, so it holds no file of a table.',
      )
    }
    return { name: this.source.name, bytes: this.store.getFile(this.source.sha256) }
  }

  learner(): Learner {
    const name = this.setup.learner
    return name === 'wrapped' ? wrappedLearner(this, this.#settingsFolder) : learnerNamed(name)
  }

  study(): Study {
    const { source, setup, data } = this.contents
    if (data instanceof WinnowError) throw data
    const basis = methodBasis(data.dataBasis, setup, null)
    if (this.#study?.setup !== setup || this.#study.basis !== basis)
      this.#study = { ...data, source, setup, basis }
    return this.#study
  }

  state(): ProjectState {
    const { source, setup, data } = this.contents
    const about = { path: this.store.path, name: this.name, source, setup }
    if (data instanceof WinnowError) return { ...about, study: null, obstacle: data.message }
    const study = {
      task: data.all.target.task,
      classes: data.all.target.classes,
      players: data.all.players.map((player) => player.name),
      workingRows: data.working.rows,
      sealedRows: data.sealed.rows,
      notes: data.notes,
    }
    return { ...about, study, obstacle: null }
  }
}
