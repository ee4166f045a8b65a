// Trains 20 MLP explainers on the CPU, beside PyTorch one by one and batched, on one thread and on every core.
import { availableParallelism } from 'node:os'
import { Pool } from '../src-main/compute/pool.ts'
import { formatTable } from '../src-main/hosts/cli/output.ts'
import { trainEnsemble } from '../src-main/networks/ensemble.ts'
import { createRun } from '../test/support/run.ts'
import { explainerJob, trainInPyTorch } from './support/explainer-training.ts'
import { peerHas } from './support/peer.ts'
import { timed } from './support/timing.ts'

const size = { columns: 14, hidden: [64, 64], rows: 4096, members: 20, epochs: 20 }
const ways = peerHas('torch') ? (['oneByOne', 'batched'] as const) : []
if (ways.length === 0) console.log('PyTorch was not found: set WINNOW_PYTHON to a Python that has it.')

const job = explainerJob(size)
const lines = []
for (const threads of new Set([1, availableParallelism()])) {
  const pool = new Pool(threads)
  const train = ({ problem, members }) => trainEnsemble(problem, members, createRun({ pool }))
  await train(explainerJob({ ...size, epochs: 1 }))
  const { result, ...ours } = await timed(() => train(job))
  await pool.close()
  const line = (name, { seconds, cpuSeconds, kl }) => [
    name,
    threads,
    seconds.toFixed(2),
    cpuSeconds.toFixed(2),
    kl.toFixed(4),
    `${(seconds / ours.seconds).toFixed(2)}×`,
    `${(cpuSeconds / ours.cpuSeconds).toFixed(2)}×`,
  ]
  lines.push(line('Winnow', { ...ours, kl: result.curves.validation.at(-1) }))
  for (const way of ways) {
    const peer = trainInPyTorch(job, { way, threads, gpu: false })
    lines.push(line(`PyTorch ${peer.version}, ${way === 'batched' ? way : 'one by one'}`, peer))
  }
}
console.log(
  `${size.members} MLPs of 14-64-64-14, ${size.epochs} epochs of ${size.rows} rows in batches of 128`,
)
console.log(
  formatTable(
    ['', 'Threads', 'Seconds', 'CPU seconds', 'Held-out KL', 'Winnow is faster by', 'in CPU time'],
    lines,
  ),
)
