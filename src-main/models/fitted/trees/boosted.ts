import { applyLink, startingScores } from '../link.ts'
import type { Method } from '../method.ts'
import { trainingTarget, type Sample } from '../sample.ts'
import { floatsAt, kernel, loadColumns, readTree, type BinnedTree } from './kernel.ts'
import { unbinner } from './unbin.ts'

export interface BoostingSettings {
  rounds: number
  rate: number
  depth: number
  minLeaf: number
  ridge: number
  bins: number
  minGain: number
  choicePrice: number
  /** The least evidence for which a tree is added. */
  enough: number
}

export const boostingSettings = (rows: number, features: number): BoostingSettings => ({
  rounds: 300,
  rate: rows > 10_000 ? 0.2 : 0.1,
  depth: 6,
  minLeaf: Math.max(1, Math.min(10, Math.round(rows / 30))),
  ridge: 1,
  bins: Math.max(31, Math.min(255, Math.round(rows / 12))),
  minGain: 1,
  choicePrice: 1.5,
  enough: 2 * Math.log(features) + 3,
})

const largestStep = 8

function boost(sample: Sample, features: readonly number[], settings: BoostingSettings, keep: boolean) {
  const { depth, bins, rate } = settings
  const target = trainingTarget(sample)
  const { link, start } = startingScores(target)
  const maxNodes = 2 ** (depth + 1)
  loadColumns(sample, features, { bins, maxNodes, width: 1 })
  kernel.beginScores(start.length, link !== 'identity')
  kernel.beginBoosting(depth, settings.minLeaf, settings.ridge, settings.minGain, settings.choicePrice)
  const stride = kernel.stride.value
  const scores = floatsAt('scores', stride * start.length)
  start.forEach((score, k) => scores.fill(score, k * stride, (k + 1) * stride))
  floatsAt('targets', stride).set(target.values)
  floatsAt('rowWeights', stride).set(target.weights)
  const values = floatsAt('values', maxNodes)
  const gains = floatsAt('gains', maxNodes)
  const bound = link === 'identity' ? Infinity : largestStep
  const trees: { tree: BinnedTree; output: number }[] = []
  const evidence = (count: number) => Math.max(...gains.subarray(0, count))
  const roots = start.map(() => -1)
  const active = new Set(start.keys())
  for (let round = 0; round < settings.rounds && active.size > 0; round++) {
    kernel.updateFitted()
    for (const output of active) {
      if (kernel.setGradients(output) < 1e-6 * sample.train.length) {
        active.delete(output)
        continue
      }
      let count = kernel.growBoostedTree(depth, roots[output], -1, false)
      if (evidence(count) < settings.enough && roots[output] >= 0)
        count = kernel.growBoostedTree(depth, (roots[output] = -1), -1, true)
      if (evidence(count) < settings.enough) {
        let best = settings.enough + 2 * Math.log(features.length) + 2
        for (let feature = 0; feature < features.length; feature++) {
          const found = evidence(kernel.growBoostedTree(2, feature, -1, true))
          if (found > best) [best, roots[output]] = [found, feature]
        }
        if (roots[output] < 0) {
          active.delete(output)
          continue
        }
        count = kernel.growBoostedTree(depth, roots[output], -1, true)
      }
      for (let node = 0; node < count; node++)
        values[node] = rate * Math.max(-bound, Math.min(bound, values[node]))
      kernel.addTree(count, output)
      if (keep) trees.push({ tree: readTree(count, 1), output })
    }
  }
  return { target, link, start, scores, stride, trees }
}

export const boostedWith = (settingsFor: (rows: number, features: number) => BoostingSettings): Method => ({
  predict(sample, features) {
    const settings = settingsFor(sample.train.length, features.length)
    const { target, link, start, scores, stride } = boost(sample, features, settings, false)
    const tested = new Float64Array(sample.test.length * start.length)
    for (let k = 0; k < start.length; k++)
      for (let i = 0; i < sample.test.length; i++)
        tested[i * start.length + k] =
          target.centre + target.scale * scores[k * stride + sample.train.length + i]
    return applyLink(link, tested, start.length).values
  },
  fit(sample, features) {
    const settings = settingsFor(sample.train.length, features.length)
    const { target, link, start, trees } = boost(sample, features, settings, true)
    const unbin = unbinner(sample, features, settings.bins, target.scale)
    const base = start.map((score) => target.centre + score)
    return { kind: 'trees', link, base, trees: trees.map(({ tree, output }) => unbin(tree, output)) }
  },
})
