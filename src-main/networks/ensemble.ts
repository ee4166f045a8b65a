import type { Run } from '../compute/run.ts'
import { sharedFloat32, sharedFloat64 } from '../compute/shared-arrays.ts'
import { range, sum } from '../compute/statistics.ts'
import { inputCount, outputCount } from './architectures.ts'
import { meanCurves } from './course.ts'
import { predictTask, trainMemberTask } from './tasks.ts'
import type { Curves, Ensemble, Inputs, Member, Problem, TrainedEnsemble, TrainedMember } from './types.ts'

/** Takes each member's curves so far, and how many of its epochs are behind it or no longer needed. */
type Watch = (curves: Curves[], epochsDone: number[]) => void

const watchIntervalMs = 250

async function trainOnPool(
  problem: Problem,
  members: Member[],
  run: Run,
  watch: Watch,
): Promise<TrainedMember[]> {
  const { epochs } = problem.schedule
  const live = members.map(() => sharedFloat64(2 * epochs).fill(NaN))
  const finished = new Set<number>()
  const known = (losses: Float64Array) => [...losses].filter(Number.isFinite)
  function look(): void {
    const curves = live.map((losses) => ({
      training: known(losses.subarray(0, epochs)),
      validation: known(losses.subarray(epochs)),
    }))
    watch(
      curves,
      curves.map(({ training }, index) => (finished.has(index) ? epochs : training.length)),
    )
  }
  const timer = setInterval(look, watchIntervalMs)
  try {
    return await Promise.all(
      members.map(async (member, index) => {
        const trained = await run.pool.run(
          trainMemberTask,
          problem,
          { member, liveLosses: live[index] },
          run.signal,
        )
        finished.add(index)
        return trained
      }),
    )
  } finally {
    clearInterval(timer)
  }
}

export function ensembleOf({ architecture, loss }: Problem, trained: TrainedMember[]): Ensemble {
  const size = trained[0].weights.length
  const weights = sharedFloat32(trained.length * size)
  trained.forEach((member, index) => weights.set(member.weights, index * size))
  return { architecture, loss, members: trained.length, weights }
}

/** A member's result depends on the problem and on that member alone. */
export async function trainEnsemble(
  problem: Problem,
  members: Member[],
  run: Run,
  stage = 'Training',
): Promise<TrainedEnsemble> {
  const { epochs } = problem.schedule
  const watch: Watch = (curves, epochsDone) => {
    const { training, validation } = meanCurves(curves)
    run.progress({
      stage,
      done: sum(epochsDone),
      total: members.length * epochs,
      curves: [
        { name: 'Training loss', values: training },
        { name: 'Validation loss', values: validation },
      ],
    })
  }
  const trained = await trainOnPool(problem, members, run, watch)
  const curves = trained.map((member) => member.curves)
  watch(
    curves,
    members.map(() => epochs),
  )
  return { ensemble: ensembleOf(problem, trained), curves: meanCurves(curves), backend: 'cpu', device: 'CPU' }
}

/**
 * Each member's outputs, rows × outputs: shares for `kl`. It always runs on the CPU, so that a stored ensemble gives
 * the same numbers on every machine.
 */
export async function predictEnsemble(ensemble: Ensemble, inputs: Inputs, run: Run): Promise<Float32Array[]> {
  const [width, outputs] = [inputCount(ensemble.architecture), outputCount(ensemble.architecture)]
  const predictions = range(ensemble.members).map(() => new Float32Array(inputs.rows * outputs))
  const share = Math.ceil(inputs.rows / run.pool.size)
  const work = []
  for (let first = 0; first < inputs.rows; first += share) {
    const end = Math.min(first + share, inputs.rows)
    const some = {
      rows: end - first,
      values: inputs.values.slice(first * width, end * width),
      support: inputs.support?.slice(first * outputs, end * outputs) ?? null,
    }
    work.push(
      run.pool.run(predictTask, ensemble, some, run.signal).then((members) => {
        members.forEach((values, member) => predictions[member].set(values, first * outputs))
      }),
    )
  }
  await Promise.all(work)
  return predictions
}
