// The tree learners beside LightGBM and scikit-learn: CPU time on one thread, with binning and prediction, and the
// cross-validated share of variance explained. `npm run bench -- fits [boosted] [forest] [subsets] [league]`
import { range } from '../src-main/compute/statistics.ts'
import { placeFold, untestedPredictions } from '../src-main/learners/cross-fit.ts'
import { sampleOf } from '../src-main/learners/sample.ts'
import { forestWith } from '../src-main/learners/forest/forest.ts'
import { forestSettings } from '../src-main/learners/forest/learner.ts'
import { boostedWith } from '../src-main/learners/trees/boosted.ts'
import { defaultBoosting } from '../src-main/learners/trees/boosting-settings.ts'
import { makeFolds } from '../src-main/table/splits.ts'
import { plainBoosting } from '../test/learners/plain-boosting.ts'
import { leagueDataset, referenceDataset } from '../test/learners/reference-tables.ts'
import { explained } from '../test/learners/scores.ts'
import { scratchFile } from '../test/support/scratch.ts'
import { peerHas, runPeer } from './support/peer.ts'

const methods = {
  boosted: { equal: boostedWith(() => plainBoosting), default: boostedWith(defaultBoosting) },
  forest: {
    equal: forestWith({ ...forestSettings, mostLeaves: Number.MAX_VALUE, tuningTrees: 0 }),
    default: forestWith(forestSettings),
  },
}

function timeOurs(method, data, folds, subsets, repeats) {
  const runs = range(repeats).map(() => {
    const began = process.threadCpuUsage()
    const samples = folds.map((fold) => sampleOf(data, fold))
    const values = subsets.map((features) => {
      const predictions = untestedPredictions(data)
      for (const sample of samples)
        placeFold(predictions, sample, method.predict(sample, features, 0).predictions)
      return explained(data, predictions)
    })
    const { user, system } = process.threadCpuUsage(began)
    return { seconds: (user + system) / 1e6, values }
  })
  return runs.reduce((best, run) => (run.seconds < best.seconds ? run : best))
}

function timePeer(learner, data, folds, subsets, repeats) {
  const job = {
    learner,
    subsets,
    repeats,
    columns: data.features.map(({ values }) => [...values]),
    categories: range(data.features.length).filter((feature) => data.features[feature].levels),
    target: [...data.target.values],
    classifies: data.target.classes !== null,
    folds: folds.map(({ train, test }) => ({ train: [...train], test: [...test] })),
  }
  return runPeer('fits', scratchFile('job.json', JSON.stringify(job)))
}

const hasPeers = peerHas('lightgbm', 'sklearn')
if (!hasPeers)
  console.log('LightGBM and scikit-learn were not found: set WINNOW_PYTHON to a Python that has them.')

async function compare(learner, table, repeats, { everySubset = false, load = referenceDataset } = {}) {
  const data = await load(table)
  const folds = makeFolds(data, 5, 0)
  const all = range(data.features.length)
  const subsets = everySubset
    ? range(2 ** all.length - 1).map((mask) => all.filter((feature) => ((mask + 1) >> feature) & 1))
    : [all]
  const peer = hasPeers ? timePeer(learner, data, folds, subsets, repeats) : null
  const ours = Object.entries(methods[learner]).map(([settings, method]) => ({
    name: `Winnow, ${settings} settings`,
    ...timeOurs(method, data, folds, subsets, repeats),
  }))
  console.log(`\n${learner}, ${table}${everySubset ? `, all ${subsets.length} subsets` : ''}`)
  for (const { name, seconds, values } of peer ? [peer, ...ours] : ours) {
    const each = `${((1000 * seconds) / subsets.length / folds.length).toFixed(1)} ms a fit`
    const ratio = peer ? `${(peer.seconds / seconds).toFixed(1)}×` : ''
    console.log(
      `  ${name.padEnd(26)}${each.padStart(16)}${ratio.padStart(7)}   v(all) ${values.at(-1).toFixed(3)}`,
    )
  }
}

const wanted = (part) => process.argv.length === 2 || process.argv.includes(part)
if (wanted('boosted')) await compare('boosted', 'concrete', 10).then(() => compare('boosted', 'adult', 3))
if (wanted('forest')) await compare('forest', 'concrete', 3).then(() => compare('forest', 'adult', 1))
if (wanted('subsets')) await compare('boosted', 'concrete', 1, { everySubset: true })
if (wanted('league'))
  for (const table of ['ames', 'credit_data', 'NMES1988', 'Caravan', 'mlc_churn', 'meats'])
    await compare('boosted', table, 2, { load: leagueDataset })
