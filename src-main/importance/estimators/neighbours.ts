// The `neighbours` estimator: half the squared gap in the target between a row and its nearest neighbour on S
// estimates the variance that S leaves unexplained.
import { badSetup } from '../../../src-shared/errors.ts'
import { onBackend } from '../../compute/backends/backends.ts'
import type { DeviceProcess } from '../../compute/backends/device-process.ts'
import { deriveSeed } from '../../compute/random.ts'
import { mean, range } from '../../compute/statistics.ts'
import { featuresOf } from '../../table/dataset.ts'
import { valuesOf, type ErrorSource, type Estimator, type Problem } from '../estimator.ts'
import { atMostRows } from '../../table/row-sample.ts'
import { caveatsOf, placesIn, pooledErrors, sampleOf } from './model-free.ts'
import { neighbourErrorsOnGpu } from './neighbour-shader.ts'
import { spaceOf, type NeighbourSample } from './neighbour-space.ts'
import { neighbourErrors } from './neighbour-sweep.ts'

/** The work grows with the square of the rows. */
const mostRows = 10_000
/** Each half needs two blocks, so that every row has a neighbour. */
const fewestBlocks = 4
/** Most rows are their neighbour's neighbour, so that one gap is counted twice. */
const sharedGapInflation = 2
/** Bias is read from subsamples without replacement: in a bootstrap, a row's copy would be its neighbour. */
const halvings = 3

/** Distances that take a core a few seconds, which is how long a GPU takes to open. */
const distancesWorthGpu = 2e10

function sweptErrors(sample: NeighbourSample): ErrorSource {
  const onCpu = pooledErrors(neighbourErrors, sample, sample.halving)
  const { blocks, data } = sample
  return {
    key: onCpu.key,
    async compute(subsets, run, deliver) {
      async function onDevice(device: DeviceProcess): Promise<void> {
        const sweep = {
          space: spaceOf(sample),
          blocks,
          weights: data.weights,
          subsets: subsets.map(placesIn(sample)),
        }
        const errors = await device.run(neighbourErrorsOnGpu, sweep, run.signal)
        errors.forEach((sums, index) => deliver(index, sums))
      }
      const worthGpu = subsets.length * data.rows ** 2 >= distancesWorthGpu
      await onBackend(
        { backends: ['webgpu'], worthGpu, onDevice, onCpu: () => onCpu.compute(subsets, run, deliver) },
        run,
      )
    },
  }
}

export function neighboursEstimator(problem: Problem): Estimator {
  const data = atMostRows(problem.data, mostRows, problem.seed)
  const sample = sampleOf(data)
  if (sample.blocks.count < fewestBlocks) {
    throw badSetup(
      `The neighbours estimator needs more ${data.groups ? 'groups' : data.times ? 'distinct times' : 'rows'} than this table has: use the learner estimator.`,
    )
  }
  const errorsFor = (halving: number | null) => sweptErrors({ ...sample, halving })
  const source = errorsFor(null)
  const halves = range(halvings).map((index) => errorsFor(deriveSeed(problem.seed, 'halving', index)))

  const caveats = caveatsOf(data)
  const mostColumns = Math.max(2, Math.floor(1.5 * Math.log10(data.rows)))
  if (data.features.length > mostColumns)
    caveats.push({ code: 'many-dimensions', columns: data.features.length, rows: data.rows, mostColumns })
  if (data !== problem.data) caveats.push({ code: 'sampled-rows', count: mostRows })
  return {
    ...problem,
    ...source,
    folds: null,
    caveats,
    inflation: sharedGapInflation,
    weightShares: sample.blocks.weightShares,
    blindSpot: 0,
    cost: (size) => 0.05 + 1.5e-7 * (1 + size / 6) * data.rows ** 2,
    // In d dimensions the bias falls as n^(−2/d) in the limit, and somewhat more slowly at the sizes that tables have.
    async shortfalls(subsets, run) {
      const values = await valuesOf(source, subsets, run)
      const lesser: number[][] = []
      for (const half of halves)
        lesser.push(await valuesOf(half, subsets, run, { stage: 'Finding neighbours among fewer rows' }))
      return subsets.map((subset, index) => {
        const dimensions = Math.min(featuresOf(data, subset).length, mostColumns)
        return (values[index] - mean(lesser.map((ofHalf) => ofHalf[index]))) / (2 ** (1.4 / dimensions) - 1)
      })
    },
  }
}
