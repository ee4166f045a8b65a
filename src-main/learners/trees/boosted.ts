import { deriveSeed } from '../../compute/random.ts'
import { applyLink } from '../../targets/link.ts'
import type { FoldFit, Method } from '../method.ts'
import { trainingGroups, trainingTarget, type Sample } from '../sample.ts'
import { defaultBoosting, isBinary, type BoostingSettings } from './boosting-settings.ts'
import { floatsAt, integersAt, kernel, loadColumns, readTree, type BinnedTree } from './kernel.ts'
import { TreeSearch } from './tree-search.ts'
import { unbinner } from './unbin.ts'

/** In log-odds. A leaf that holds most of a rare class would otherwise overshoot wildly. */
const largestStep = 8

/** Boosting as other libraries do it: every feature in every tree, for a fixed count of rounds. */
function plainSearch(
  features: readonly number[],
  settings: BoostingSettings,
): Pick<TreeSearch, 'next' | 'touched' | 'gains'> {
  return {
    gains: new Float64Array(features.length),
    touched: new Set(features.keys()),
    next(_, output, seed) {
      kernel.setGradients(output)
      kernel.setSearch(true, -Infinity, 0, Infinity)
      kernel.setGrowth(
        settings.minGain,
        settings.minGainPerDepth[0],
        settings.featureHeat,
        settings.cutHeat,
        seed,
      )
      return kernel.growBoostedTree(settings.depth, -1, -1, false)
    },
  }
}

function boost(
  sample: Sample,
  features: readonly number[],
  settings: BoostingSettings,
  seed: number,
  onTree?: (tree: BinnedTree, output: number) => void,
) {
  const { depth, bins, rate, tests } = settings
  const target = trainingTarget(sample)
  const { link, start } = target
  const maxNodes = 2 ** (depth + 1)
  loadColumns(sample, features, { bins, maxNodes, width: 1 })
  kernel.beginScores(start.length, link !== 'identity')
  kernel.beginBoosting(
    depth,
    settings.minLeaf,
    settings.ridge,
    settings.choicePrice,
    tests?.supportShare ?? 0,
  )
  const groups = trainingGroups(sample)
  kernel.beginGroups(groups.count)
  if (groups.codes) {
    integersAt(kernel.rowGroups.value, groups.codes.length).set(groups.codes)
    kernel.measureLikeness()
  }
  const binary = [...features.keys()].filter((place) => isBinary(sample.data.features[features[place]]))
  const search = tests
    ? new TreeSearch(sample.train.length, features.length, binary, settings, tests)
    : plainSearch(features, settings)

  const stride = kernel.stride.value
  const scores = floatsAt('scores', stride * start.length)
  start.forEach((score, output) => scores.fill(score, output * stride, (output + 1) * stride))
  floatsAt('targets', stride).set(target.values)
  floatsAt('rowWeights', stride).set(target.weights)
  const values = floatsAt('values', maxNodes)
  const bound = link === 'identity' ? Infinity : largestStep
  const unfinished = new Set(start.keys())
  let treeSeed = deriveSeed(seed, 'boosted')
  for (let round = 0; round < settings.rounds && unfinished.size > 0; round++) {
    kernel.updateFitted()
    for (const output of unfinished) {
      const count = search.next(round, output, (treeSeed = (treeSeed + 1) | 0))
      if (count === 0) unfinished.delete(output)
      if (count < 2) continue
      for (let node = 0; node < count; node++)
        values[node] = rate * Math.max(-bound, Math.min(bound, values[node]))
      kernel.addTree(count, output)
      onTree?.(readTree(count, 1), output)
    }
  }
  const testScores = new Float64Array(sample.test.length * start.length)
  for (let k = 0; k < start.length; k++)
    for (let i = 0; i < sample.test.length; i++)
      testScores[i * start.length + k] =
        target.centre + target.scale * scores[k * stride + sample.train.length + i]
  const predictions = applyLink(link, testScores, start.length).values
  const touched = [...search.touched].map((place) => features[place])
  return { target, link, start, predictions, touched, gains: search.gains }
}

/** One default fit, with the gain that its splits on each of `features` won in all, to order them by. */
export function boostedGains(
  sample: Sample,
  features: readonly number[],
  seed: number,
): Required<FoldFit> & { gains: Float64Array } {
  const { predictions, touched, gains } = boost(sample, features, defaultBoosting(sample, features), seed)
  return { predictions, touched, gains }
}

export const boostedWith = (
  settingsFor: (sample: Sample, features: readonly number[]) => BoostingSettings,
): Method => ({
  predict(sample, features, seed) {
    const { predictions, touched } = boost(sample, features, settingsFor(sample, features), seed)
    return { predictions, touched }
  },
  fit(sample, features, seed) {
    const settings = settingsFor(sample, features)
    const grown: [BinnedTree, number][] = []
    const { target, link, start } = boost(sample, features, settings, seed, (...tree) => grown.push(tree))
    const unbin = unbinner(sample, features, settings.bins, target.scale)
    const base = start.map((score) => target.centre + score)
    return { kind: 'trees', link, base, trees: grown.map((tree) => unbin(...tree)) }
  },
})
