// Exact Shapley effects by neighbours on 2000 × 12, beside scikit-learn's neighbours on every subset.
// Arguments: other numbers of rows and columns.
import { availableParallelism } from 'node:os'
import { scratchFile } from '../test/support/scratch.ts'
import { sweepTable, timeNeighbourSweep } from './support/neighbour-sweep.ts'
import { peerHas, runPeer } from './support/peer.ts'

const threads = availableParallelism()
const describe = ({ seconds, cpuSeconds }) =>
  `${seconds.toFixed(2)} s on ${threads} cores, ${cpuSeconds.toFixed(2)} s of CPU`
const data = sweepTable(...process.argv.slice(2).map(Number))
const ours = await timeNeighbourSweep(data, { threads })
console.log(`Winnow: ${describe(ours)}`)

if (peerHas('sklearn')) {
  const table = { columns: data.features.map(({ values }) => [...values]), target: [...data.target.values] }
  const peer = runPeer('neighbours', scratchFile('table.json', JSON.stringify(table)), String(threads))
  const gap = Math.max(...ours.effects.map((effect, column) => Math.abs(effect - peer.effects[column])))
  console.log(`scikit-learn ${peer.version}: ${describe(peer)}`)
  console.log(
    `Ratio: ${(peer.seconds / ours.seconds).toFixed(1)}× by the clock, ${(peer.cpuSeconds / ours.cpuSeconds).toFixed(1)}× by CPU time`,
  )
  console.log(`Largest difference between the effects: ${gap.toExponential(1)}`)
  if (gap > 1e-4) process.exitCode = 1
} else console.log('scikit-learn was not found: set WINNOW_PYTHON to a Python that has it.')
