import type { Job, Progress } from '../../src-shared/api/events.ts'

const reportEveryMs = 100
// An estimate from less than this swings too much to show.
const estimateAfterMs = 1000

export type JobWork<Result> = (signal: AbortSignal, progress: (progress: Progress) => void) => Promise<Result>

/** Runs jobs one at a time, since each already uses every core, and reports how they are doing. */
export class JobQueue {
  #report: (job: Job) => void
  #unfinished = new Map<number, AbortController>()
  #last: Promise<unknown> = Promise.resolve()
  #nextId = 1

  constructor(report: (job: Job) => void) {
    this.#report = report
  }

  get busy(): boolean {
    return this.#unfinished.size > 0
  }

  async run<Result>(route: string, title: string, work: JobWork<Result>): Promise<Result> {
    const job: Job = { id: this.#nextId++, route, title, state: 'waiting', progress: null, secondsLeft: null }
    const update = (change: Partial<Job>) => this.#report({ ...Object.assign(job, change) })
    const controller = new AbortController()
    const { signal } = controller
    const finished = Promise.withResolvers<undefined>()
    const earlier = this.#last
    this.#last = Promise.all([earlier, finished.promise])
    if (this.busy) update({})
    this.#unfinished.set(job.id, controller)
    try {
      await Promise.race([earlier, new Promise((resolve) => signal.addEventListener('abort', resolve))])
      signal.throwIfAborted()
      update({ state: 'running' })
      const result = await work(signal, paced(signal, update))
      update({ state: 'done', secondsLeft: null })
      return result
    } catch (error) {
      update({ state: signal.aborted ? 'cancelled' : 'failed', secondsLeft: null })
      throw signal.aborted ? signal.reason : error
    } finally {
      // Ends whatever a failed job left in the pool.
      controller.abort()
      this.#unfinished.delete(job.id)
      finished.resolve(undefined)
    }
  }

  cancel(id: number): void {
    this.#unfinished.get(id)?.abort()
  }

  async cancelAll(): Promise<void> {
    for (const controller of this.#unfinished.values()) controller.abort()
    await this.#last
  }
}

/** Thins out progress, and estimates the time that the current stage has left from its rate so far. */
function paced(signal: AbortSignal, update: (change: Partial<Job>) => void): (progress: Progress) => void {
  let start = { stage: '', done: 0, at: 0 }
  let previousDone = 0
  let reportedAt = -Infinity
  return (progress) => {
    const now = performance.now()
    const isNewStage = progress.stage !== start.stage || progress.done < previousDone
    previousDone = progress.done
    if (isNewStage) start = { stage: progress.stage, done: progress.done, at: now }
    if (signal.aborted || now - reportedAt < reportEveryMs) return
    reportedAt = now
    const perSecond = (1000 * (progress.done - start.done)) / (now - start.at)
    const canEstimate = now - start.at > estimateAfterMs && perSecond > 0
    update({ progress, secondsLeft: canEstimate ? (progress.total - progress.done) / perSecond : null })
  }
}
