// Format 1 kept a hash, `basis`, with each result. Where the project's settings still give that hash, they made it.
import { isDeepStrictEqual } from 'node:util'
import type { Database } from 'better-sqlite3'
import { orRefusal, WinnowError } from '../../../src-shared/errors.ts'
import type { Setup } from '../../../src-shared/setup.ts'
import type { ModelCommand } from '../../../src-shared/wrapping.ts'
import { fingerprint } from '../../compute/fingerprint.ts'
import { commandFingerprint } from '../../models/command.ts'
import { buildDataset } from '../../table/build-dataset.ts'
import type { Variable } from '../../table/dataset.ts'
import type { Table } from '../../table/table.ts'
import { addedSettings } from '../added-settings.ts'
import { ProjectStore } from '../project-store.ts'
import { keptInclusions } from './columns.ts'
import { readDocument, rewriteDocuments } from './documents.ts'
import { keptReading, type SavedSource } from './reading.ts'
import { keptTask } from './task.ts'

type Named = { name: string }[]
type Source = SavedSource & { sha256: string; rows: number }
type Selection = { basis: string; players: Named; final: { kept: string[]; cutoff: number } | null }
type Wrapped = {
  kept: { command?: ModelCommand }
  binding: object
  wrapping: { trainedOnTheseRows?: boolean }
}

/** The hashes left out the settings that had format 1's defaults: these, or else null or an empty list. */
const defaults: Record<string, unknown> = {
  testShare: 0.2,
  seed: 0,
  learner: 'boosted',
  estimator: 'learner',
  shapley: 'auto',
  folds: 5,
  level: 0.9,
}
const methodSettings = ['learner', 'estimator', 'shapley', 'budget', 'folds', 'level']
const unhashedSettings = ['keep', 'metric', 'cutoff', 'tolerance', 'costs']

const hashedSettings = (setup: Setup, ofMethod: boolean) =>
  Object.fromEntries(
    Object.entries(setup).filter(
      ([name, value]) =>
        methodSettings.includes(name) === ofMethod &&
        !unhashedSettings.includes(name) &&
        !isDeepStrictEqual(value ?? [], defaults[name] ?? []),
    ),
  )

/** The hashes also cover the variables. Results name them, in case today's checks would choose others. */
function possibleVariables(database: Database, table: Table, setup: Setup): (Variable[] | null)[] {
  const named = [
    readDocument<{ result: { features: Named } }>(database, 'importance.ranking')?.result.features,
    readDocument<Selection>(database, 'selection')?.players,
  ].flatMap((list) => (list ? [list.map(({ name }, place) => ({ name, features: [place] }))] : []))
  const built = orRefusal(() => buildDataset(table, { ...addedSettings, ...setup }))
  return [built instanceof WinnowError ? null : built.dataset.variables, ...named]
}

export function migrateProvenance(database: Database): void {
  const source = readDocument<Source>(database, 'source')
  const setup = readDocument<Setup>(database, 'setup')
  if (!source || !setup) return
  const table = new ProjectStore(database, null).getTable(source.rows)
  const task = keptTask(table, { ...addedSettings, ...setup })
  const include = keptInclusions(table, { ...addedSettings, ...setup, task })
  rewriteDocuments<Setup>(database, 'setup', (saved) => ({ ...saved, task, include }))
  const read = keptReading(source)
  rewriteDocuments<Source>(database, 'source', (saved) => ({ ...saved, ...read }))
  const wrapped = readDocument<Wrapped>(database, 'wrapped-model')
  const body = wrapped?.kept.command ? commandFingerprint(wrapped.kept.command) : wrapped?.kept
  const inSample = wrapped && wrapped.wrapping.trainedOnTheseRows !== false
  const pipeline = wrapped && setup.learner === 'wrapped' ? [wrapped.kept, wrapped.binding] : null
  const selection = readDocument<Selection>(database, 'selection')
  const kept = selection?.final?.kept ?? null
  const binding = { ...wrapped?.binding, notes: [] }
  const settings = {
    ...setup,
    task,
    include,
    source: fingerprint(source.sha256, read.reading),
    model: wrapped && fingerprint(body, binding),
    pipeline: pipeline && fingerprint([wrapped?.kept, binding]),
    inSample,
    kept,
  }

  const byHash = new Map<string | null, object>()
  for (const variables of possibleVariables(database, table, { ...setup, task, include })) {
    const dataKey = fingerprint(hashedSettings(setup, false))
    const ofData = variables && fingerprint(source.sha256, source.reading, dataKey, variables)
    const ofMethod = ofData && fingerprint(ofData, hashedSettings(setup, true), pipeline)
    const ofModel = fingerprint(ofMethod, body, wrapped?.binding, inSample)
    const ofChoice = fingerprint(ofMethod, kept, setup.metric, setup.cutoff, setup.tolerance)
    const provenance = { settings, variables: variables && fingerprint(variables), versions: {} }
    for (const hash of [ofData, ofMethod, ofModel, ofChoice]) byHash.set(hash, provenance)
  }

  const kinds = ['importance.ranking', 'importance.interactions', 'selection', 'recheck']
  for (const kind of [...kinds, 'model-use', 'row-shapley', 'cxplain', 'wrapped-model']) {
    rewriteDocuments<{ basis?: string; dataBasis?: string | null }>(
      database,
      kind,
      ({ dataBasis, ...rest }) => ({
        ...rest,
        provenance: byHash.get(rest.basis ?? dataBasis ?? null) ?? null,
      }),
    )
  }
}
