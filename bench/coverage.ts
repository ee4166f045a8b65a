// How often the 90% intervals hold the true index, over simulated tables whose indices are known in closed form.
// Arguments: the number of tables for each study (200), and a pattern that picks studies by name.
import { mean, range } from '../src-main/compute/statistics.ts'
import { without } from '../src-main/compute/without.ts'
import { createEstimator } from '../src-main/importance/estimators.ts'
import { measureInteractions } from '../src-main/importance/interactions.ts'
import { rankColumns } from '../src-main/importance/ranking.ts'
import { learnerNamed } from '../src-main/learners/learners.ts'
import { defaultSetup } from '../src-shared/setup.ts'
import {
  categoryWorld,
  ishigamiWorld,
  normalWorld,
  shapleyByDefinition,
} from '../test/support/known-indices.ts'
import { createRun } from '../test/support/run.ts'

const [tables = 200, pattern = ''] = process.argv.slice(2)
const wanted = 0.85

// x0 and x1 overlap, x2 is weak, and x3 is idle.
const plain = { slopes: [1, 0.5, 0.3, 0], correlation: (a, b) => (a + b === 1 ? 0.6 : 0), noise: 1 }
const eight = {
  slopes: [1, 0, 0.5, 0, 0.7, 0, 0.3, 0],
  correlation: (a, b) => 0.7 ** Math.abs(a - b),
  noise: 1,
}
const worlds = {
  normal: [normalWorld(plain), 400],
  Ishigami: [ishigamiWorld({ idle: 1, noise: 1 }), 600],
  categories: [categoryWorld(), 400],
  weighted: [normalWorld({ ...plain, weighted: true }), 400],
  grouped: [normalWorld({ ...plain, groupSize: 10 }), 500],
  'time-ordered': [normalWorld({ ...plain, carryOver: 0.7 }), 600],
  'eight columns': [normalWorld(eight), 600],
}
const methods = {
  auto: {},
  boosted: { learner: 'boosted' },
  forest: { learner: 'forest' },
  'linear learner': { learner: 'linear' },
  groups: { estimator: 'groups' },
  neighbours: { estimator: 'neighbours' },
  linear: { estimator: 'linear' },
  'auto, sampled': { shapley: 'sampled', budget: 98 },
  'linear learner, sampled': { learner: 'linear', shapley: 'sampled', budget: 98 },
  'linear, sampled': { estimator: 'linear', shapley: 'sampled', budget: 98 },
}
const studies = [
  ...['normal', 'Ishigami', 'categories', 'weighted', 'grouped', 'time-ordered'].map((world) => [
    'auto',
    world,
  ]),
  ['boosted', 'normal'],
  ['forest', 'normal'],
  ...['normal', 'grouped', 'time-ordered'].map((world) => ['linear learner', world]),
  ['groups', 'categories'],
  ...['normal', 'Ishigami', 'categories', 'grouped'].map((world) => ['neighbours', world]),
  ...['normal', 'weighted', 'grouped', 'time-ordered'].map((world) => ['linear', world]),
  ['auto, sampled', 'eight columns'],
  ['linear learner, sampled', 'eight columns'],
  ['linear, sampled', 'eight columns'],
]

function truthOf({ columns, value }) {
  const all = range(columns)
  return {
    total: all.map((i) => value(all) - value(without(all, [i]))),
    'first-order': all.map((i) => value([i])),
    interaction: all.flatMap((i) => all.slice(i + 1).map((j) => value([i, j]) - value([i]) - value([j]))),
    Shapley: shapleyByDefinition(columns, value),
  }
}

async function estimate(data, method, seed) {
  const run = createRun()
  const learner = learnerNamed(method.learner)
  const estimator = createEstimator(data, method, learner, seed)
  const { features } = await rankColumns(estimator, learner, run)
  const { pairs } = await measureInteractions(estimator, range(features.length), run)
  return {
    total: features.map(({ total }) => total),
    'first-order': features.map(({ firstOrder }) => firstOrder),
    interaction: pairs.map(({ interaction }) => interaction),
    Shapley: features.map(({ shapley }) => shapley),
  }
}

/** Indices of 0 are easy to cover, so the rest are also given by themselves. */
function summarise(truths, estimates) {
  const results = estimates.flatMap((ofTable) =>
    ofTable.map(({ value, low, high }, i) => ({
      isZero: Math.abs(truths[i]) < 1e-9,
      covered: Number(low - 1e-12 <= truths[i] && truths[i] <= high + 1e-12),
      width: high - low,
      error: Math.abs(value - truths[i]),
    })),
  )
  const meanOf = (field, some = results) => mean(some.map((result) => result[field]))
  const real = results.filter(({ isZero }) => !isZero)
  return {
    all: meanOf('covered'),
    real: meanOf('covered', real),
    width: meanOf('width'),
    error: meanOf('error'),
  }
}

console.log(
  `${tables} tables each. A cell: coverage % (of non-zero indices alone), mean width / mean absolute error.\n`,
)
console.log('| Method | Table | Rows | Total | First-order | Interaction | Shapley |')
console.log('| --- '.repeat(7) + '|')
for (const [method, name] of studies.filter((study) => new RegExp(pattern).test(study.join(' ')))) {
  const [world, rows] = worlds[name]
  const estimates = []
  for (const seed of range(Number(tables)))
    estimates.push(await estimate(world.draw(rows, seed), { ...defaultSetup, ...methods[method] }, seed))
  const cells = Object.entries(truthOf(world)).map(([index, truths]) => {
    const { all, real, width, error } = summarise(
      truths,
      estimates.map((ofTable) => ofTable[index]),
    )
    if (all < wanted) process.exitCode = 1
    return `${(100 * all).toFixed(0)} (${(100 * real).toFixed(0)}), ${width.toFixed(3)} / ${error.toFixed(3)}`
  })
  console.log(`| ${method} | ${name} | ${rows} | ${cells.join(' | ')} |`)
}
