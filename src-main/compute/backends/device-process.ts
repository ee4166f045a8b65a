import { spawn, type ChildProcess } from 'node:child_process'
import { existsSync } from 'node:fs'
import type { Socket } from 'node:net'
import { resolve as resolvePath } from 'node:path'
import { entryPoint } from '../locations.ts'
import type { DeviceBackend, DeviceInfo, DeviceReply, DeviceRequest, DeviceTask } from './device-task.ts'

/** CUDA may compile its kernels when it first meets a card. */
const openingTimeoutMs = 180_000
/** After this long without work, the process ends and so frees the GPU's memory. */
const idleMs = 60_000

function environmentFor(backend: DeviceBackend): NodeJS.ProcessEnv {
  if (backend === 'webgpu') return process.env
  // A conda build of libtensorflow needs its environment's C++ runtime, and Node would load the system's first.
  const folder = process.env.WINNOW_TENSORFLOW
  const runtime = folder && resolvePath(folder, 'lib', 'libstdc++.so.6')
  return {
    TF_CPP_MIN_LOG_LEVEL: '2',
    TF_FORCE_GPU_ALLOW_GROWTH: 'true',
    // Tensor cores would round each factor to ten bits.
    NVIDIA_TF32_OVERRIDE: '0',
    ...(runtime && existsSync(runtime) ? { LD_PRELOAD: runtime } : {}),
    ...process.env,
  }
}

interface Exchange {
  resolve(output: unknown): void
  reject(error: unknown): void
  onUpdate(update: unknown): void
}

/** A native backend in a process of its own, so that a crash of its driver cannot take the engine down. */
export class DeviceProcess {
  readonly backend: DeviceBackend
  #child: ChildProcess | null = null
  #info: DeviceInfo | null = null
  #exchange: Exchange | null = null
  #turn: Promise<unknown> = Promise.resolve()
  #idleTimer: NodeJS.Timeout | undefined

  constructor(backend: DeviceBackend) {
    this.backend = backend
  }

  get pid(): number | undefined {
    return this.#child?.pid
  }

  /** Rejects with the reason why the backend is unavailable. */
  open(signal: AbortSignal): Promise<DeviceInfo> {
    return this.#inTurn(signal, () => this.#start())
  }

  /** Typed arrays are copied to the process. Tasks run one at a time. */
  run<Input, Output, Update>(
    task: DeviceTask<Input, Output, Update>,
    input: Input,
    signal: AbortSignal,
    onUpdate: (update: Update) => void = () => {},
  ): Promise<Output> {
    return this.#inTurn(signal, async () => {
      await this.#start()
      return new Promise((resolve, reject) => {
        this.#exchange = { resolve, reject, onUpdate }
        this.#child?.send({ task: task.name, input } satisfies DeviceRequest)
      })
    })
  }

  /** A device's work cannot be interrupted, so this is also how a task is cancelled. */
  close(reason?: unknown): void {
    this.#child?.kill('SIGKILL')
    this.#child = this.#info = null
    this.#exchange?.reject(reason)
  }

  #inTurn<Result>(signal: AbortSignal, work: () => Promise<Result>): Promise<Result> {
    const cancel = () => this.close(signal.reason)
    const result = this.#turn.then(async () => {
      signal.throwIfAborted()
      signal.addEventListener('abort', cancel)
      clearTimeout(this.#idleTimer)
      this.#child?.ref()
      try {
        return await work()
      } finally {
        signal.removeEventListener('abort', cancel)
        this.#exchange = null
        this.#child?.unref()
        this.#idleTimer = setTimeout(() => this.close(), idleMs).unref()
      }
    })
    this.#turn = result.catch(() => {})
    return result
  }

  async #start(): Promise<DeviceInfo> {
    if (this.#info) return this.#info
    const child = spawn(process.execPath, [entryPoint('device'), this.backend], {
      env: environmentFor(this.backend),
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
      serialization: 'advanced',
      windowsHide: true,
    })
    this.#child = child
    const fail = (reason: string) => this.#child === child && this.close(new Error(reason))
    let lastWords = ''
    const stderr = (child.stderr as Socket).unref()
    stderr.on('data', (text) => (lastWords = String(text).trim().split('\n').at(-1) ?? ''))
    child.on('error', (error) => fail(error.message))
    child.on('exit', (code, signal) =>
      fail(`its process stopped with ${signal ?? `code ${code}`}${lastWords && ` after “${lastWords}”`}`),
    )
    child.on('message', (reply: DeviceReply) => {
      if (this.#child !== child) return
      if ('error' in reply) fail(reply.error.message.split('\n')[0].replace(/\.$/, ''))
      else if ('update' in reply) this.#exchange?.onUpdate(reply.update)
      else this.#exchange?.resolve(reply.output)
    })
    child.channel?.unref()

    const timer = setTimeout(() => fail('it did not open in time'), openingTimeoutMs)
    try {
      this.#info = await new Promise<DeviceInfo>((resolve, reject) => {
        this.#exchange = { resolve, reject, onUpdate() {} }
      })
      return this.#info
    } finally {
      clearTimeout(timer)
    }
  }
}
