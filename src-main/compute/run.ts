import type { Progress } from '../../src-shared/api/events.ts'
import type { Message } from '../../src-shared/message.ts'
import type { BackendChoice } from '../../src-shared/setup.ts'
import type { Workers } from './pool.ts'

/** Finished pieces of long work. Inside a project they outlive the process, so that a job resumes. */
export interface ResultCache {
  /** The key must name everything that the result depends on. */
  get(key: string): Float64Array | undefined
  set(key: string, values: Float64Array): void
}

/** What long work needs from whoever started it. */
export interface Run {
  pool: Workers
  signal: AbortSignal
  cache: ResultCache
  backend: BackendChoice
  progress(progress: Progress): void
  /** Tells the analyst something at once, such as a fallback. */
  notice(text: Message): void
}
