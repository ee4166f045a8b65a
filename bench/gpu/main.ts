// Checks each backend against the CPU and times it. `--pack FILE.tar.xz` packs this to run on another machine.
import { parseArgs } from 'node:util'
import { devices, statusOf } from '../../src-main/compute/backends/backends.ts'
import { Pool } from '../../src-main/compute/pool.ts'
import { firstGradientTask } from '../../src-main/networks/device-tasks.ts'
import { agreementCases, firstGradientOnCpu, relativeError } from '../../test/support/networks.ts'
import { createRun } from '../../test/support/run.ts'
import { trainInPyTorch } from '../support/explainer-training.ts'
import { peerHas } from '../support/peer.ts'
import { timed } from '../support/timing.ts'
import { fullJobs, smallJobs } from './jobs.ts'
import { pack } from './pack.ts'

const { values: options } = parseArgs({
  options: { pack: { type: 'string' }, full: { type: 'boolean' }, threads: { type: 'string', default: '2' } },
})
if (options.pack) {
  pack(options.pack)
  process.exit()
}

const pool = new Pool(Number(options.threads))
const { signal } = createRun()
const statuses = await Promise.all(
  (['cpu', 'tensorflow', 'webgpu'] as const).map((name) => statusOf(name, signal)),
)
for (const { name, device, reason } of statuses)
  console.log(`${name}: ${device ?? `unavailable (${reason})`}`)
const working = statuses.filter(({ name, available }) => available && name !== 'cpu')
const hasPyTorch = peerHas('torch')

/** After a fallback the numbers are the CPU's, and must not pass for the backend's. */
function notice(text: string): never {
  throw new Error(text)
}

function verdict(error: number, tolerance: number): string {
  const agrees = error <= tolerance
  if (!agrees) process.exitCode = 1
  return `${agrees ? 'agrees' : 'DISAGREES'} (${error.toExponential(0)})`
}

for (const { name } of working) {
  console.log(`\nLosses and gradients on ${name}, against the CPU's`)
  for (const { name: network, problem, members } of agreementCases) {
    const expected = firstGradientOnCpu(problem, members)
    const { losses, gradient } = await devices[name].run(firstGradientTask, { problem, members }, signal)
    const error = Math.max(relativeError(losses, expected.losses), relativeError(gradient, expected.gradient))

    console.log(`  ${network}: ${verdict(error, 1e-4)}`)
  }
}

for (const { title, backends, perform, tolerance } of smallJobs()) {
  console.log(`\n${title}`)
  const expected = await perform(createRun({ pool }))
  for (const { name } of working.filter(({ name }) => backends.includes(name))) {
    const result = await perform(createRun({ pool, backend: name, notice }))
    console.log(`  ${name}: ${verdict(relativeError(result, expected), tolerance)}`)
  }
}

const timedBackends = working.filter(({ gpu }) => gpu || options.full)
if (timedBackends.length === 0)
  console.log('\nNo GPU was found, so nothing was timed. --full times whatever works.')
for (const { title, backends, perform, tolerance, forPyTorch } of timedBackends.length > 0
  ? fullJobs()
  : []) {
  console.log(`\n${title}`)
  const onCpu = await timed(() => perform(createRun({ pool })))
  const pace = (seconds: number) =>
    `${seconds.toFixed(2)} s, ${(onCpu.seconds / seconds).toFixed(2)}× the speed of cpu`
  console.log(`  cpu, ${pool.size} threads: ${onCpu.seconds.toFixed(2)} s`)
  for (const { name, gpu } of timedBackends.filter(({ name }) => backends.includes(name))) {
    await devices[name].open(signal)
    const { result, seconds } = await timed(() => perform(createRun({ pool, backend: name, notice })))
    console.log(
      `  ${name}${gpu ? '' : ' (not a GPU)'}: ${pace(seconds)}, ${verdict(relativeError(result, onCpu.result), tolerance)}`,
    )
  }
  if (forPyTorch && hasPyTorch) {
    const peer = trainInPyTorch(forPyTorch, { way: 'batched', threads: pool.size, gpu: true })
    const losses = `held-out KL ${peer.kl.toFixed(3)} against ${onCpu.result.at(-1).toFixed(3)}`
    console.log(`  batched PyTorch on ${peer.device}: ${pace(peer.seconds)}, ${losses}`)
  }
}
await pool.close()
