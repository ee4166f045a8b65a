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

/** Thins out progress, and estimates the time that the current stage has left from the units that it has finished. */
function paced(signal: AbortSignal, update: (change: Partial<Job>) => void): (progress: Progress) => void {
  let start = { stage: '', done: 0, at: 0 }
  let last = start
  let latest: Progress
  let reportedAt = -Infinity
  let timer: NodeJS.Timeout | undefined

  function report(): void {
    clearTimeout(timer)
    timer = undefined
    if (signal.aborted) return
    reportedAt = performance.now()
    const left = latest.total - latest.done - (latest.partial ?? 0)
    const canEstimate = last.at - start.at > estimateAfterMs && left > 0
    const secondsLeft = (left * (last.at - start.at)) / (last.done - start.done) / 1000
    update({ progress: latest, secondsLeft: canEstimate ? secondsLeft : null })
  }

  return (progress) => {
    const { stage, done } = (latest = progress)
    const at = performance.now()
    if (stage !== last.stage || done < last.done) start = last = { stage, done, at }
    else if (done > last.done) last = { stage, done, at }
    if (at - reportedAt >= reportEveryMs) report()
    // What is held back may be the last word for a long while.
    else timer ??= setTimeout(report, reportEveryMs).unref()
  }
}
