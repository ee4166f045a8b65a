import { availableParallelism } from 'node:os'
import { Worker } from 'node:worker_threads'
import { fromErrorReport, WinnowError } from '../../src-shared/errors.ts'
import { entryPoint } from './locations.ts'
import type { WorkerReply, WorkerRequest, WorkerTask } from './worker-task.ts'

interface Assignment {
  task: string
  context: object
  input: unknown
  signal: AbortSignal
  resolve(output: unknown): void
  reject(error: unknown): void
}

interface Thread {
  worker: Worker
  assignment: Assignment | null
  /** The contexts that the worker holds, least recently used first. */
  held: Set<number>
}

/** A pool, to those that only give it work. */
export type Workers = Pick<Pool, 'size' | 'run'>

const contextsHeldPerThread = 8

/** Worker threads that are sent each context (a dataset, its bins, a model) once, however many tasks use it. */
export class Pool {
  readonly size: number
  #threads: Thread[] = []
  #queue: Assignment[] = []
  #contextIds = new WeakMap<object, number>()
  #nextContextId = 0
  #watched = new WeakSet<AbortSignal>()

  constructor(size = availableParallelism()) {
    this.size = size
  }

  /** `context` is known by identity and must not change; a worker sees one object for it while it holds it. */
  run<Context extends object, Input, Output>(
    task: WorkerTask<Context, Input, Output>,
    context: Context,
    input: Input,
    signal: AbortSignal,
  ): Promise<Output> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted()
      if (!this.#watched.has(signal)) {
        this.#watched.add(signal)
        signal.addEventListener('abort', () => this.#drop((other) => other.signal === signal, signal.reason))
      }
      this.#queue.push({ task: task.name, context, input, signal, resolve, reject })
      this.#dispatch()
    })
  }

  async close(): Promise<void> {
    const workers = this.#threads.map((thread) => thread.worker)
    this.#drop(() => true, new WinnowError('cancelled', 'Cancelled.'))
    this.#threads = []
    await Promise.all(workers.map((worker) => worker.terminate()))
  }

  /** A running task cannot be interrupted, so its thread is ended; another starts when there is work. */
  #drop(matches: (assignment: Assignment) => boolean, reason: unknown): void {
    for (const assignment of this.#queue.filter(matches)) assignment.reject(reason)
    this.#queue = this.#queue.filter((assignment) => !matches(assignment))
    for (const thread of this.#threads) {
      if (thread.assignment && matches(thread.assignment)) this.#retire(thread, reason)
    }
  }

  #retire(thread: Thread, reason: unknown): void {
    this.#threads = this.#threads.filter((other) => other !== thread)
    thread.assignment?.reject(reason)
    void thread.worker.terminate()
    this.#dispatch()
  }

  #dispatch(): void {
    while (this.#queue.length > 0) {
      const idle = this.#threads.find((thread) => !thread.assignment)
      if (!idle && this.#threads.length >= this.size) return
      this.#send(idle ?? this.#startThread(), this.#queue.shift() as Assignment)
    }
  }

  #send(thread: Thread, assignment: Assignment): void {
    const contextId = this.#contextIds.get(assignment.context) ?? this.#nextContextId++
    this.#contextIds.set(assignment.context, contextId)
    const held = new Set([...thread.held].filter((id) => id !== contextId).slice(1 - contextsHeldPerThread))
    held.add(contextId)
    const { task, input } = assignment
    const context = thread.held.has(contextId) ? null : assignment.context
    try {
      thread.worker.postMessage({ task, input, contextId, context, held } satisfies WorkerRequest)
    } catch (error) {
      assignment.reject(error)
      return
    }
    thread.held = held
    thread.assignment = assignment
    thread.worker.ref()
  }

  #startThread(): Thread {
    const thread: Thread = { worker: new Worker(entryPoint('worker')), assignment: null, held: new Set() }
    thread.worker.on('message', (reply: WorkerReply) => {
      if ('error' in reply) thread.assignment?.reject(fromErrorReport(reply.error, reply.stack))
      else thread.assignment?.resolve(reply.output)
      thread.assignment = null
      thread.worker.unref()
      this.#dispatch()
    })
    thread.worker.on('error', (error) => this.#retire(thread, error))
    thread.worker.on('exit', (code) => this.#retire(thread, new Error(`A worker stopped with code ${code}.`)))
    thread.worker.unref()
    this.#threads.push(thread)
    return thread
  }
}
