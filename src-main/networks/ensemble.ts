import type { Run } from '../compute/run.ts'
import { sharedFloat32 } from '../compute/shared-arrays.ts'
import { range, sum } from '../compute/statistics.ts'
import { inputCount, outputCount } from './architectures.ts'
import { meanCurves } from './course.ts'
import { predictTask } from './tasks.ts'
import { trainMembers } from './train-members.ts'
import type { Ensemble, Inputs, Member, Problem, TrainedEnsemble, TrainedMember } from './types.ts'

function ensembleOf({ architecture, loss }: Problem, trained: TrainedMember[]): Ensemble {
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
  const { trained, backend, device } = await trainMembers(problem, members, run, (curves, finished) => {
    const { training, validation } = meanCurves(curves)
    run.progress({
      stage,
      done: sum(curves.map((own, member) => (finished[member] ? epochs : own.training.length))),
      total: members.length * epochs,
      curves: [
        { name: 'Training loss', values: training },
        { name: 'Validation loss', values: validation },
      ],
    })
  })
  const curves = meanCurves(trained.map((member) => member.curves))
  return {
    ensemble: ensembleOf(problem, trained),
    curves,
    epochs: trained.map((member) => member.curves.training.length),
    backend,
    device,
  }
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
