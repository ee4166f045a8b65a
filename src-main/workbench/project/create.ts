import { existsSync } from 'node:fs'
import { basename, resolve } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type { z } from 'zod'
import type { projectRoutes } from '../../../src-shared/api/project.ts'
import { badProject, WinnowError } from '../../../src-shared/errors.ts'
import { withoutRemedies } from '../../../src-shared/message.ts'
import { describeRepair } from '../../../src-shared/repairs.ts'
import { defaultSetup, type Setup } from '../../../src-shared/setup.ts'
import type { Run } from '../../compute/run.ts'
import { copyProjectFile, createProjectFile, openProjectFile } from '../../store/project-file.ts'
import { explainStoreError } from '../../store/store-errors.ts'
import { quoted } from '../../table/wording.ts'
import { rememberInput } from '../output.ts'
import { Contents } from './contents.ts'
import type { Desk } from './desk.ts'
import { originOf, type Origin } from './origin.ts'
import { Project } from './project.ts'
import { describeChanges } from './setup-changes.ts'

type CreateRequest = z.output<(typeof projectRoutes)['project.create']['request']>

/** Opens a project, unless it is the desk's own, and closes it again if `prepare` refuses it. */
export async function openProject(desk: Desk, path: string, prepare?: (project: Project) => Promise<void>) {
  const { current } = desk
  const own = current?.store.path === resolve(path) && !current.store.hasLostItsFile ? current : null
  const store = own?.store ?? openProjectFile(resolve(path))
  try {
    const project = own ?? new Project(store, Contents.load(store), desk.folders.settings)
    await prepare?.(project)
    desk.place(project)
  } catch (error) {
    if (!own) store.close()
    throw explainStoreError(error, store.path)
  }
}

/** Copies a project into the projects folder, and gives the copy's path. */
export function copyIntoFolder(desk: Desk, path: string): string {
  const original = openProjectFile(resolve(path))
  try {
    const copy = desk.freshPath(basename(path))
    copyProjectFile(original, copy)
    return copy
  } finally {
    original.close()
  }
}

/** A caller who names a target means to run, so an unusable one is refused before anything is written. */
function requireStudy(contents: Contents, asked: Partial<Setup>, run: Run): Contents {
  const { source, data } = contents
  if (!asked.target || !(data instanceof WinnowError)) return contents
  // How the target was read may be the cause.
  const name = quoted(asked.target)
  source.notes.filter((note) => withoutRemedies(note).includes(name)).forEach(run.notice)
  throw data
}

async function reuse(project: Project, origin: Origin, request: CreateRequest, run: Run): Promise<void> {
  const { source, setup, table, contents } = project
  if (source.sha256 !== origin.sha256) {
    throw badProject(
      `"${project.store.path}" already holds other data (${source.name}). Name a new project file, or use recheck to compare the two.`,
    )
  }
  // What was settled for one sheet says nothing of another.
  const isOtherSheet = (request.reading.sheet ?? source.reading.sheet) !== source.reading.sheet
  const reading = isOtherSheet ? request.reading : { ...source.reading, ...request.reading }
  const read = isDeepStrictEqual(reading, source.reading) ? { source, table } : await origin.read(reading)
  const merged = { ...project.setupFor(read), ...request.setup }
  const asked = new Contents(read.source, read.table, merged, contents)
  const changed = (request.setup.positiveClass ? asked : asked.withoutStaleClass(contents)).withOwnMetric(
    request.setup,
    contents,
  )
  project.change(requireStudy(changed, request.setup, run))
  if ('file' in request.from) rememberInput(project.store, request.from.file)
  const fresh = new Contents(
    read.source,
    read.table,
    { ...changed.setup, metric: defaultSetup.metric },
    changed,
  )
  const { metric } = fresh.withOwnMetric({}).setup
  const inherited = describeChanges({ ...defaultSetup, metric, ...request.setup }, changed.setup)
  if (inherited.length > 0) run.notice(`The project's own settings apply too. ${inherited.join(' ')}`)
  // Repairs are one setting, so a new filter also takes away an earlier merge or missing code.
  const dropped = setup.repairs.filter(
    (repair) => !merged.repairs.some((kept) => isDeepStrictEqual(kept, repair)),
  )
  if (dropped.length > 0)
    run.notice(
      `The repairs given replace the project's own, so these no longer apply. ${dropped.map(describeRepair).join(' ')}`,
    )
}

export async function createProject(desk: Desk, request: CreateRequest, run: Run): Promise<void> {
  const { from, path } = request
  const origin = await originOf(from, run.signal)
  if (path && existsSync(path))
    return openProject(desk, path, (project) => reuse(project, origin, request, run))

  const { source, table } = await origin.read(request.reading)
  const setup = { ...defaultSetup, ...origin.setup, ...request.setup }
  const contents = requireStudy(
    new Contents(source, table, setup).withOwnMetric(request.setup),
    request.setup,
    run,
  )
  run.signal.throwIfAborted()
  const store = createProjectFile(
    path === null ? null : resolve(path ?? desk.freshPath(source.name)),
    (draft) => {
      if (origin.file) draft.putFile(origin.file.bytes)
      if ('file' in from) rememberInput(draft, from.file)
      contents.save(draft, null)
    },
  )
  desk.place(new Project(store, contents, desk.folders.settings))
}
