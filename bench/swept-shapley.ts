// Exact out-of-fold Shapley effects of the smooth learners, beside scikit-learn's least squares on every subset.
// npm run bench -- swept-shapley [SUBSETS], how many of the 65,536 the peer is timed on (256).
import { range } from '../src-main/compute/statistics.ts'
import { rank } from '../test/importance/support.ts'
import { normalWorld } from '../test/support/known-indices.ts'
import { peerHas, runPeer } from './support/peer.ts'
import { timed } from './support/timing.ts'

const [rows, columns] = [5000, 16]
const data = normalWorld({ slopes: range(columns), correlation: () => 0.3, noise: 50 }).draw(rows, 0)
const given = [rows, columns, process.argv[2] ?? 256].map(String)
const peer = peerHas('sklearn') ? runPeer<{ cpuSeconds: number }>('every_subset', ...given) : null
if (!peer) console.log('No peer was run: set WINNOW_PYTHON to a Python with scikit-learn.')

const results = []
for (const learner of ['linear', 'additive']) {
  const { cpuSeconds } = await timed(() => rank(data, { learner, shapley: 'exact' }))
  results.push({
    learner,
    'whole ranking, CPU s': cpuSeconds.toFixed(1),
    ...(peer && {
      "peer's": peer.cpuSeconds.toFixed(0),
      'faster by': (peer.cpuSeconds / cpuSeconds).toFixed(0),
    }),
  })
}
console.table(results)
