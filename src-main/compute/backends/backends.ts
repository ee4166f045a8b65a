import { cpus } from 'node:os'
import type { BackendStatus } from '../../../src-shared/api/system.ts'
import { messageOf, unavailable } from '../../../src-shared/errors.ts'
import type { Run } from '../run.ts'
import { advice, hasIdleGpu } from './advice.ts'
import { DeviceProcess } from './device-process.ts'
import type { DeviceBackend } from './device-task.ts'

export type Backend = BackendStatus['name']

export const devices: Record<DeviceBackend, DeviceProcess> = {
  tensorflow: new DeviceProcess('tensorflow'),
  webgpu: new DeviceProcess('webgpu'),
}

const cpuName = () => cpus()[0]?.model.trim() || 'CPU'

/** Opens the backend to find out. */
export async function statusOf(name: Backend, signal: AbortSignal): Promise<BackendStatus> {
  if (name === 'cpu')
    return { name, available: true, device: cpuName(), gpu: false, reason: null, advice: null }
  try {
    const { name: device, isGpu } = await devices[name].open(signal)
    return { name, available: true, device, gpu: isGpu, reason: null, advice: isGpu ? null : advice[name] }
  } catch (error) {
    signal.throwIfAborted()
    const reason = messageOf(error)
    return { name, available: false, device: null, gpu: false, reason, advice: advice[name] }
  }
}

export interface Work<Result> {
  /** The backends that can do it besides the CPU, best first. */
  backends: DeviceBackend[]
  /** From its shape alone: whether a GPU would repay the seconds that it takes to open. */
  worthGpu: boolean
  onDevice(device: DeviceProcess): Promise<Result>
  onCpu(): Promise<Result>
}

/** What `auto` has found to be no GPU, or has seen fail. It does not try these again. */
const passedOver = new Set<DeviceBackend>()

/** Why `auto` cannot use this machine's GPU, if it has one. Each job that it would have served is told. */
let idleGpuNotice: string | null = null
const told = new WeakSet<AbortSignal>()

function noteUnusable({ name, reason, device }: BackendStatus): void {
  if (name === 'webgpu' && hasIdleGpu(reason))
    idleGpuNotice = `This work runs on the CPU, because the webgpu backend cannot use this machine's GPU (${reason ?? `it finds only ${device}`}). ${advice.webgpu}`
}

async function choose({ backends, worthGpu }: Work<unknown>, run: Run): Promise<BackendStatus> {
  if (run.backend === 'auto' && worthGpu) {
    for (const name of backends.filter((backend) => !passedOver.has(backend))) {
      const status = await statusOf(name, run.signal)
      if (status.gpu) return status
      passedOver.add(name)
      devices[name].close()
      noteUnusable(status)
    }
    if (idleGpuNotice && !told.has(run.signal)) run.notice(idleGpuNotice)
    told.add(run.signal)
  }
  const asked = backends.find((name) => name === run.backend)
  const status = await statusOf(asked ?? 'cpu', run.signal)
  if (status.available) return status
  throw unavailable(
    `The ${status.name} backend is unavailable (${status.reason}): choose auto or cpu, or run winnow doctor to see how to get it.`,
  )
}

/** Does the work on the backend that `run` asks for. If that fails part-way, the CPU does it, with a notice. */
export async function onBackend<Result>(
  work: Work<Result>,
  run: Run,
): Promise<{ result: Result; backend: Backend; device: string }> {
  const { name, device } = await choose(work, run)
  if (name !== 'cpu') {
    try {
      return { result: await work.onDevice(devices[name]), backend: name, device: device as string }
    } catch (error) {
      run.signal.throwIfAborted()
      passedOver.add(name)
      run.notice(`The ${name} backend failed on ${device} (${messageOf(error)}), so the CPU took over.`)
    }
  }
  return { result: await work.onCpu(), backend: 'cpu', device: cpuName() }
}
