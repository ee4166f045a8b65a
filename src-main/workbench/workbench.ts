import { homedir } from 'node:os'
import { join } from 'node:path'
import envPaths from 'env-paths'
import { z } from 'zod'
import type { Progress, WorkbenchEvent } from '../../src-shared/api/events.ts'
import { routes, type Call, type RouteName } from '../../src-shared/api/index.ts'
import type { Route } from '../../src-shared/api/route.ts'
import { badRequest } from '../../src-shared/errors.ts'
import type { BackendChoice } from '../../src-shared/setup.ts'
import { Pool } from '../compute/pool.ts'
import { explainStoreError } from '../store/store-errors.ts'
import type { Context, Handlers } from './context.ts'
import { cxplainHandlers } from './cxplain/handlers.ts'
import { dataHandlers } from './data/handlers.ts'
import { descriptionHandlers } from './final-model/description.ts'
import { simplerHandlers } from './final-model/simpler.ts'
import { finalModelHandlers } from './final-model/handlers.ts'
import { importanceHandlers } from './importance/handlers.ts'
import { JobQueue } from './jobs.ts'
import { versionedCache } from './method-versions.ts'
import { modelHandlers } from './model/handlers.ts'
import { learnerScoresHandlers } from './model/learner-scores.ts'
import { monotoneHandlers } from './model/monotone-cost.ts'
import { countingPieces } from './pieces.ts'
import { Desk, type Folders } from './project/desk.ts'
import { projectHandlers } from './project/handlers.ts'
import { recheckHandlers } from './recheck/handlers.ts'
import { reportHandlers } from './report/handlers.ts'
import { selectionHandlers } from './selection/handlers.ts'
import { LookAhead } from './selection/look-ahead.ts'
import { reasonsHandlers } from './selection/reasons.ts'
import { systemHandlers } from './system/handlers.ts'

export interface WorkbenchOptions {
  emit(event: WorkbenchEvent): void
  threads?: number
  backend?: BackendChoice
  folders?: Folders
  /** Whether opened projects join the recent list. */
  remembers?: boolean
  /** Whether idle time goes to the next step of the exclusion. */
  looksAhead?: boolean
}

const defaultFolders = (): Folders => ({
  projects: process.env.WINNOW_PROJECTS ?? join(homedir(), 'Winnow'),
  settings: process.env.WINNOW_SETTINGS ?? envPaths('winnow', { suffix: '' }).config,
})

const describeIssues = ({ issues }: z.ZodError) =>
  issues
    .map(({ path, message }) => (path.length > 0 ? `${z.core.toDotPath(path)}: ${message}` : message))
    .join('; ')

/** The API in one process. Every host comes through here, so every request and result is validated. */
export class Workbench {
  #options: WorkbenchOptions
  #pool: Pool
  #desk: Desk
  #jobs: JobQueue
  #handlers: Handlers<typeof routes>
  #lookAhead = new LookAhead((signal, progress) => this.#context(signal, progress))
  #lifetime = new AbortController()
  #announced: { project: unknown; revision?: number } = { project: null }

  constructor(options: WorkbenchOptions) {
    this.#options = options
    this.#pool = new Pool(options.threads)
    this.#desk = new Desk(options.folders ?? defaultFolders(), options.remembers ?? false)
    this.#jobs = new JobQueue((job) => {
      this.#announceChanges()
      options.emit({ kind: 'job', job })
    })
    this.#handlers = {
      ...projectHandlers(this.#desk, this.#jobs),
      ...dataHandlers,
      ...modelHandlers,
      ...learnerScoresHandlers,
      ...monotoneHandlers,
      ...importanceHandlers,
      ...selectionHandlers,
      ...simplerHandlers,
      ...finalModelHandlers,
      ...descriptionHandlers,
      ...reasonsHandlers,
      ...cxplainHandlers,
      ...recheckHandlers,
      ...reportHandlers(this.call),
      ...systemHandlers,
    }
  }

  call = ((name: string, request: unknown) => this.handle(name, request)) as Call

  get projectPath(): string | null {
    return this.#desk.current?.store.path ?? null
  }

  async handle(name: string, request: unknown): Promise<unknown> {
    if (!Object.hasOwn(routes, name)) throw badRequest(`There is no route named "${name}".`)
    const route: Route = routes[name as RouteName]
    // As JSON, a request means the same here as it does after crossing from another process.
    const parsed = route.request.safeParse(JSON.parse(JSON.stringify(request ?? null)))
    if (!parsed.success) throw badRequest(`Bad request to ${name}: ${describeIssues(parsed.error)}.`)

    const handler = this.#handlers[name as RouteName] as (request: unknown, context: Context) => unknown
    const work = async (signal: AbortSignal, progress: (progress: Progress) => void) => {
      const context = this.#context(signal, progress)
      if (route.job) await this.#lookAhead.giveWayTo(name, parsed.data as object, context.run)
      try {
        return await handler(parsed.data, context)
      } finally {
        this.#desk.current?.store.cache.flush()
      }
    }
    try {
      const result = await (route.job
        ? this.#jobs.run(name, route.job, work)
        : work(this.#lifetime.signal, () => {}))
      const checked = route.result.safeParse(result)
      if (!checked.success)
        throw new Error(`${name} gave an invalid result: ${describeIssues(checked.error)}.`)
      if (this.#options.looksAhead && route.job && name.startsWith('selection.') && !this.#jobs.busy)
        this.#lookAhead.begin()
      return checked.data
    } catch (error) {
      throw explainStoreError(error, this.projectPath)
    } finally {
      this.#announceChanges()
    }
  }

  async close(): Promise<void> {
    this.#lifetime.abort()
    this.#lookAhead.stop()
    await this.#jobs.cancelAll()
    await this.#desk.close()
    await this.#pool.close()
  }

  #context(signal: AbortSignal, progress: (progress: Progress) => void): Context {
    const desk = this.#desk
    const { backend = 'auto', emit } = this.#options
    const cache = versionedCache(desk.current?.store.cache ?? new Map())
    return {
      get project() {
        return desk.project
      },
      run: countingPieces({
        pool: this.#pool,
        signal,
        cache,
        backend,
        progress,
        notice: (text) => emit({ kind: 'notice', text }),
      }),
      settingsFolder: desk.folders.settings,
    }
  }

  #announceChanges(): void {
    const project = this.#desk.current
    const revision = project?.store.revision
    if (project === this.#announced.project && revision === this.#announced.revision) return
    this.#announced = { project, revision }
    this.#lookAhead.stop()
    this.#options.emit({ kind: 'changed' })
  }
}
