import { onBackend, type Backend } from '../compute/backends/backends.ts'
import type { DeviceProcess } from '../compute/backends/device-process.ts'
import type { Run } from '../compute/run.ts'
import { sharedFloat64 } from '../compute/shared-arrays.ts'
import { sum } from '../compute/statistics.ts'
import { costOf } from './architectures.ts'
import { trainBatchedTask } from './device-tasks.ts'
import { trainMemberTask } from './tasks.ts'
import type { Architecture, Curves, Member, Problem, Schedule, TrainedMember } from './types.ts'

/** Takes each member's curves so far, and whether it has finished. */
type Watch = (curves: Curves[], finished: boolean[]) => void

const watchIntervalMs = 250

/**
 * In multiplications of the forward passes; a core trains at about 5e9 a second. A step in TensorFlow.js costs a few
 * milliseconds however small it is, and a device takes seconds to open.
 */
const leastForGpu = { step: 1e8, whole: 2e11 }

/** `members` train at once, and `rows` counts the training rows of all that will train. */
export function isWorthGpu(
  architecture: Architecture,
  schedule: Schedule,
  members: number,
  rows: number,
): boolean {
  const { products } = costOf(architecture)
  return (
    products * schedule.batchSize * members >= leastForGpu.step &&
    products * rows * schedule.epochs >= leastForGpu.whole
  )
}

export async function trainMembers(
  problem: Problem,
  members: Member[],
  run: Run,
  watch: Watch,
): Promise<{ trained: TrainedMember[]; backend: Backend; device: string }> {
  const { epochs } = problem.schedule
  const trained: (TrainedMember | null)[] = members.map(() => null)
  const curves: Curves[] = members.map(() => ({ training: [], validation: [] }))
  const tell = () => watch(curves, trained.map(Boolean))

  async function onDevice(device: DeviceProcess): Promise<void> {
    await device.run(trainBatchedTask, { problem, members }, run.signal, (epoch) => {
      for (const { member, weights, curves: own } of epoch) {
        curves[member] = own
        if (weights) trained[member] = { weights, curves: own }
      }
      tell()
    })
  }

  // Members that a failed device had finished are trained again, since its last numbers cannot be trusted.
  async function onCpu(): Promise<void> {
    trained.fill(null)
    const live = members.map(() => sharedFloat64(2 * epochs).fill(NaN))
    const known = (losses: Float64Array) => [...losses].filter(Number.isFinite)
    function look(): void {
      live.forEach((losses, member) => {
        curves[member] = {
          training: known(losses.subarray(0, epochs)),
          validation: known(losses.subarray(epochs)),
        }
      })
      tell()
    }
    const timer = setInterval(look, watchIntervalMs)
    const work = members.map(async (member, index) => {
      trained[index] = await run.pool.run(
        trainMemberTask,
        problem,
        { member, liveLosses: live[index] },
        run.signal,
      )
    })
    await Promise.all(work).finally(() => clearInterval(timer))
    look()
  }

  const { backend, device } = await onBackend(
    {
      backends: ['tensorflow', 'webgpu'],
      worthGpu: isWorthGpu(
        problem.architecture,
        problem.schedule,
        members.length,
        sum(members.map(({ trainingRows }) => trainingRows.length)),
      ),
      onDevice,
      onCpu,
    },
    run,
  )
  return { trained: trained as TrainedMember[], backend, device }
}
