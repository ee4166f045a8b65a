import { isDeepStrictEqual } from 'node:util'
import { z } from 'zod'
import { sourceSchema, type Source } from '../../../src-shared/api/project.ts'
import { suits } from '../../../src-shared/catalog/metrics.ts'
import { targetCatalog } from '../../../src-shared/catalog/targets.ts'
import { badProject, orRefusal, WinnowError } from '../../../src-shared/errors.ts'
import { message } from '../../../src-shared/message.ts'
import { defaultSetup, setupSchema, type Setup } from '../../../src-shared/setup.ts'
import { checkDirections } from '../../learners/monotone.ts'
import { addedSettings } from '../../store/added-settings.ts'
import { defineDocument } from '../../store/document.ts'
import type { ProjectStore } from '../../store/project-store.ts'
import { checkSetupNames } from '../../table/build-dataset.ts'
import { columnNamed } from '../../table/columns.ts'
import type { Target } from '../../table/dataset.ts'
import { OpenQuestion } from '../../table/open-question.ts'
import { repairAtFault } from '../../table/repairs.ts'
import type { Table } from '../../table/table.ts'
import { dataSetupKey, prepareStudyData, type StudyData } from '../study.ts'
import { describeChanges } from './setup-changes.ts'

const sourceDocument = defineDocument('source', sourceSchema)
export const setupDocument = defineDocument(
  'setup',
  z.preprocess((saved: object) => ({ ...addedSettings, ...saved }), setupSchema),
)

function studyOrRefusal(source: Source, table: Table, setup: Setup): StudyData | WinnowError {
  const data = orRefusal(() => prepareStudyData(source, table, setup))
  if (!(data instanceof WinnowError) || data instanceof OpenQuestion) return data
  const cause = repairAtFault(setup.repairs, (repairs) =>
    prepareStudyData(source, table, { ...setup, repairs }),
  )
  return cause ? new WinnowError(data.code, message`${data.full}${cause}`) : data
}

/** A table and its setup, with the study that they give or the reason why they give none. */
export class Contents {
  readonly source: Source
  readonly table: Table
  readonly setup: Setup
  readonly data: StudyData | WinnowError
  /** What the data's own settings give, whatever the method. */
  readonly #prepared: StudyData | WinnowError

  /** `earlier` lends its study where only the method changed, so that workers keep the data they hold. */
  constructor(source: Source, table: Table, setup: Setup, earlier?: Contents) {
    checkSetupNames(table, setup)
    for (const { column } of setup.monotone) columnNamed(table, column, 'to give a direction')
    this.source = source
    this.table = table
    this.setup = setup
    const isSameData = earlier?.table === table && dataSetupKey(earlier.setup) === dataSetupKey(setup)
    const prepared = isSameData ? earlier.#prepared : studyOrRefusal(source, table, setup)
    this.#prepared = prepared
    this.data =
      prepared instanceof WinnowError
        ? prepared
        : (orRefusal(() => checkDirections(prepared.all, setup)) ?? prepared)
  }

  get #target(): Target | null {
    return this.#prepared instanceof WinnowError ? null : this.#prepared.all.target
  }

  /** Other rows or repairs give other classes, and a positive class that was chosen among the old ones must not block them. */
  withoutStaleClass(before: Contents): Contents {
    const { source, table, setup } = this
    const hasOtherRows = table !== before.table || !isDeepStrictEqual(setup.repairs, before.setup.repairs)
    const isStale =
      setup.positiveClass !== null &&
      setup.positiveClass === before.setup.positiveClass &&
      setup.event === null
    if (this.#target || !hasOtherRows || !isStale) return this
    const freed = new Contents(source, table, { ...setup, positiveClass: null })
    return freed.#target ? freed : this
  }

  /** A new target is judged by its own skill, unless a metric is asked for now, or one was chosen that suits it too. */
  withOwnMetric(asked: Partial<Setup>, before?: Contents): Contents {
    const [target, earlier] = [this.#target, before ? before.#target : null]
    if (!target || asked.metric || (target.task === earlier?.task && target.name === earlier.name))
      return this
    const { metric } = this.setup
    const own = targetCatalog[target.task].skillMetric
    const isChosen = Object.values(targetCatalog).every(({ skillMetric }) => skillMetric !== metric)
    if (metric === own || (isChosen && suits(metric, target))) return this
    const setup = { ...this.setup, metric: own, tolerance: asked.tolerance ?? null }
    return new Contents(this.source, this.table, setup, this)
  }

  static load(store: ProjectStore): Contents {
    const source = store.get(sourceDocument)
    const setup = store.get(setupDocument)
    if (!source || !setup) throw badProject(`"${store.path}" is damaged: it holds no table.`)
    return new Contents(source, store.getTable(source.rows), setup)
  }

  /** Writes what differs from `before`, with its log entries, as one step. */
  save(store: ProjectStore, before: Contents | null): void {
    store.transaction(() => {
      if (this.table !== before?.table) {
        const { name, rows, columns } = this.source
        store.putTable(this.table)
        store.put(sourceDocument, this.source)
        store.log(
          'import',
          `${before ? 'Read again' : 'Imported'} ${name}: ${rows} rows, ${columns.length} columns.`,
        )
      }
      store.put(setupDocument, this.setup)
      const changes = describeChanges(before?.setup ?? defaultSetup, this.setup)
      if (changes.length > 0) store.log('setup', changes.join(' '))
    })
  }
}
