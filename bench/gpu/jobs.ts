import type { DeviceBackend } from '../../src-main/compute/backends/device-task.ts'
import type { Run } from '../../src-main/compute/run.ts'
import { range } from '../../src-main/compute/statistics.ts'
import { createEstimator } from '../../src-main/importance/estimators.ts'
import { totalIndices } from '../../src-main/importance/sobol.ts'
import { learnerNamed } from '../../src-main/learners/learners.ts'
import { maskedMembers, planMlp } from '../../src-main/learners/mlp/mlp.ts'
import { sampleOf } from '../../src-main/learners/sample.ts'
import { trainEnsemble } from '../../src-main/networks/ensemble.ts'
import { makeFolds } from '../../src-main/table/splits.ts'
import { defaultSetup } from '../../src-shared/setup.ts'
import { explainerJob, type TrainingJob } from '../support/explainer-training.ts'
import { sweepTable, timeNeighbourSweep } from '../support/neighbour-sweep.ts'

export interface Job {
  title: string
  backends: DeviceBackend[]
  /** Returns numbers that every backend should agree on. */
  perform(run: Run): Promise<number[]>
  /** Training carries rounding differences forward, so it is held to less than one pass is. */
  tolerance: number
  forPyTorch?: TrainingJob
}

const everySubset = (columns: number) =>
  range(2 ** columns - 1).map((index) => range(columns).filter((column) => (index + 1) & (1 << column)))

const training = (title: string, { problem, members }: TrainingJob): Job => ({
  title,
  backends: ['tensorflow', 'webgpu'],
  perform: async (run) => (await trainEnsemble(problem, members, run)).curves.validation,
  tolerance: 0.01,
})

function explainers(size: Parameters<typeof explainerJob>[0]): Job {
  const job = explainerJob(size)
  const widths = [size.columns, ...size.hidden, size.columns].join('-')
  return {
    ...training(`${size.members} explainers of ${widths}, ${size.epochs} × ${size.rows} rows`, job),
    forPyTorch: job,
  }
}

function maskedSubsets(rows: number, columns: number, epochs: number): Job {
  const data = sweepTable(rows, columns)
  const plan = planMlp(sampleOf(data, makeFolds(data, 5, 0)[0]), range(columns), 0)
  const problem = { ...plan.problem, schedule: { ...plan.problem.schedule, epochs, patience: epochs } }
  const members = maskedMembers(plan, range(columns), everySubset(columns))
  return training(`MLPs on all ${members.length} subsets, ${epochs} × a fold of ${rows} rows`, {
    problem,
    members,
  })
}

function neighbours(rows: number, columns: number): Job {
  const data = sweepTable(rows, columns)
  return {
    title: `Exact Shapley effects by neighbours, ${rows} × ${columns}`,
    backends: ['webgpu'],
    perform: async ({ backend, pool }) =>
      (await timeNeighbourSweep(data, { backend, threads: pool.size })).effects,
    tolerance: 1e-3,
  }
}

function totals(rows: number, columns: number): Job {
  const data = sweepTable(rows, columns)
  const method = { ...defaultSetup, estimator: 'neighbours' } as const
  return {
    title: `Sobol total indices by neighbours, ${rows} × ${columns}`,
    backends: ['webgpu'],
    async perform(run) {
      const estimator = createEstimator(data, method, learnerNamed('boosted'), 0)
      return (await totalIndices(estimator, range(columns), run)).totals.map(({ value }) => value)
    },
    tolerance: 1e-3,
  }
}

/** Small enough for a software driver. They are checked and not timed, and warm each backend up. */
export const smallJobs = (): Job[] => [
  explainers({ columns: 14, hidden: [16], rows: 256, members: 4, epochs: 2 }),
  maskedSubsets(90, 3, 1),
  neighbours(200, 4),
  totals(200, 6),
]

export const fullJobs = (): Job[] => [
  explainers({ columns: 14, hidden: [64, 64], rows: 8192, members: 100, epochs: 10 }),
  explainers({ columns: 784, hidden: [128, 128], rows: 4096, members: 100, epochs: 2 }),
  maskedSubsets(20_000, 9, 2),
  neighbours(5000, 12),
  totals(10_000, 40),
]
