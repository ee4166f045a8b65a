import { defineDeviceTask } from '../compute/backends/device-task.ts'
import type { EpochReport } from './tfjs/batched-training.ts'
import type { Member, Problem } from './types.ts'

export const trainBatchedTask = defineDeviceTask<{ problem: Problem; members: Member[] }, null, EpochReport>(
  'networks.train',
  async ({ problem, members }, _, report) => {
    const { trainBatched } = await import('./tfjs/batched-training.ts')
    await trainBatched(problem, members, report)
    return null
  },
)

/** Each member's mean loss on its training rows at its first weights, and the gradient: what backends must agree on. */
export const firstGradientTask = defineDeviceTask(
  'networks.firstGradient',
  async ({ problem, members }: { problem: Problem; members: Member[] }) => {
    const { firstGradient } = await import('./tfjs/batched-training.ts')
    return firstGradient(problem, members)
  },
)
