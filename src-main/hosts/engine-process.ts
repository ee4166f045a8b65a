import { spawn, type ChildProcess } from 'node:child_process'
import { EventEmitter, once } from 'node:events'
import type { Job, WorkbenchEvent } from '../../src-shared/api/events.ts'
import type { Reply } from '../../src-shared/api/index.ts'

export interface EngineRequest {
  id: number
  route: string
  request: unknown
}

export type EngineMessage =
  { id: number; reply: Reply } | { event: WorkbenchEvent } | { projectPath: string | null }

const exitWaitMs = 3000

/** The engine as a host sees it. After a crash, the next request starts it again on the same project. */
export class EngineProcess extends EventEmitter<{ event: [WorkbenchEvent] }> {
  projectPath: string | null = null
  /** Those that wait or run, for a window that connects late. */
  readonly jobs = new Map<number, Job>()
  #command: { node: string; script: string }
  #child: ChildProcess | null = null
  #ready: Promise<unknown> = Promise.resolve()
  #pending = new Map<number, (reply: Reply) => void>()
  #nextId = 0
  #stopped = false

  constructor(node: string, script: string) {
    super()
    this.#command = { node, script }
    this.#start()
  }

  get pid(): number | undefined {
    return this.#child?.pid
  }

  async send(route: string, request: unknown): Promise<Reply> {
    if (!this.#child && !this.#stopped) this.#start()
    await this.#ready
    return this.#post(route, request)
  }

  async stop(): Promise<void> {
    this.#stopped = true
    const child = this.#child
    if (!child?.connected) return
    const overdue = setTimeout(() => child.kill('SIGKILL'), exitWaitMs)
    child.disconnect()
    await once(child, 'exit')
    clearTimeout(overdue)
  }

  #post(route: string, request: unknown): Promise<Reply> {
    const child = this.#child
    if (!child?.connected)
      return Promise.resolve({ error: { code: 'unavailable', message: 'The engine has stopped.' } })
    return new Promise((resolve) => {
      const id = this.#nextId++
      this.#pending.set(id, resolve)
      // A failed send means that the process has ended, which answers every pending request.
      child.send({ id, route, request } satisfies EngineRequest, () => {})
    })
  }

  #start(): void {
    const { node, script } = this.#command
    const child = spawn(node, [script], { stdio: ['ignore', 'inherit', 'inherit', 'ipc'], windowsHide: true })
    this.#child = child
    child.on('message', (message: EngineMessage) => this.#receive(message))
    child.on('error', (error) => this.#lose(child, error.message))
    child.on('exit', (code, signal) => this.#lose(child, signal ?? `exit code ${code}`))

    // Forgotten until it has opened, so that a project which crashes the engine is not tried for ever.
    const path = this.projectPath
    this.projectPath = null
    if (path) this.#ready = this.#post('project.open', { path })
  }

  #receive(message: EngineMessage): void {
    if ('projectPath' in message) this.projectPath = message.projectPath
    else if ('event' in message) this.#relay(message.event)
    else {
      this.#pending.get(message.id)?.(message.reply)
      this.#pending.delete(message.id)
    }
  }

  #relay(event: WorkbenchEvent): void {
    if (event.kind === 'job') {
      if (event.job.state === 'waiting' || event.job.state === 'running')
        this.jobs.set(event.job.id, event.job)
      else this.jobs.delete(event.job.id)
    }
    this.emit('event', event)
  }

  #lose(child: ChildProcess, cause: string): void {
    if (child !== this.#child) return
    this.#child = null
    const message = `The engine stopped (${cause}). Every finished step is saved: try again to go on from there.`
    for (const resolve of this.#pending.values()) resolve({ error: { code: 'unavailable', message } })
    this.#pending.clear()
    for (const job of this.jobs.values()) this.#relay({ kind: 'job', job: { ...job, state: 'failed' } })
  }
}
