import { deriveSeed } from '../../compute/random.ts'
import { applyLink } from '../../targets/link.ts'
import type { TrainingTarget } from '../../targets/target-kind.ts'
import type { FoldFit, Method } from '../method.ts'
import { trainingGroups, trainingTarget, type Sample } from '../sample.ts'
import { defaultBoosting, isBinary, type BoostingSettings } from './boosting-settings.ts'
import { heldOutSearch } from './held-out-search.ts'
import { inputsOf, type Input } from './inputs.ts'
import { floatsAt, integersAt, kernel, loadColumns, readTree, type BinnedTree } from './kernel.ts'
import { clampToDirections } from './monotone.ts'
import { TreeSearch, type Search } from './tree-search.ts'
import { unbin } from './unbin.ts'

/** In log-odds. A leaf that holds most of a rare class would otherwise overshoot wildly. */
const largestStep = 8
const leastShareUnexplained = 1e-5

/** Boosting as other libraries do it: every input in every tree, for a fixed count of rounds. */
function plainSearch(
  inputs: readonly Input[],
  settings: BoostingSettings,
): Pick<TreeSearch, 'next' | 'touched' | 'gains' | 'hasAdmitted'> {
  return {
    gains: new Float64Array(inputs.length),
    touched: new Set(inputs.keys()),
    hasAdmitted: false,
    next(_round, _output, _unexplained, seed) {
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

/** Squared error and the log loss. Any other must have one score a row. */
const isKnownToKernel = ({ link, classCount }: TrainingTarget) => link === 'identity' || classCount > 0

const fittedToScores = (target: TrainingTarget): TrainingTarget =>
  target.given?.(floatsAt('scores', target.values.length)) ?? target

/** Works out each training row's residual and curvature at its present score, for a loss that the kernel lacks. */
function giveGradients({ values: { length }, loss }: TrainingTarget): void {
  const [scores, residuals] = [floatsAt('scores', length), floatsAt('targets', length)]
  const curvatures = floatsAt('givenCurvatures', length)
  const [gradient, curvature] = [new Float64Array(1), new Float64Array(1)]
  for (let row = 0; row < length; row++) {
    gradient[0] = scores[row]
    loss(row, gradient, gradient, curvature)
    residuals[row] = -gradient[0]
    curvatures[row] = curvature[0]
  }
}

/** Loads the inputs, the groups and the target into the kernel, and starts every row at the guess without columns. */
function beginFit(
  sample: Sample,
  inputs: readonly Input[],
  target: TrainingTarget,
  settings: BoostingSettings,
) {
  const depth = Math.max(settings.depth, settings.heldOut?.depth ?? 0)
  loadColumns(sample, inputs, { bins: settings.bins, maxNodes: 2 ** (depth + 1), width: 1 })
  kernel.beginScores(target.start.length, target.classCount > 0, !isKnownToKernel(target))
  kernel.beginBoosting(depth, settings.tests?.supportShare ?? 0)
  kernel.setLeafRules(settings.minLeaf, settings.ridge, settings.choicePrice)
  const groups = trainingGroups(sample)
  kernel.beginGroups(groups.count)
  if (groups.codes) {
    integersAt(kernel.rowGroups.value, groups.codes.length).set(groups.codes)
    kernel.measureLikeness()
  }
  const stride = kernel.stride.value
  const scores = floatsAt('scores', stride * target.start.length)
  target.start.forEach((score, output) => scores.fill(score, output * stride, (output + 1) * stride))
  floatsAt('targets', stride).set(target.values)
  floatsAt('rowWeights', stride).set(target.weights)
  if (!target.tweedie) return
  floatsAt('actuals', stride).set(target.tweedie.actuals)
  target.tweedie.offsets.forEach((offset, row) => (scores[row] += offset))
}

function testPredictions(
  { train, test }: Sample,
  { link, start, centre, scale, cuts }: TrainingTarget,
): Float64Array {
  const stride = kernel.stride.value
  const scores = floatsAt('scores', stride * start.length)
  const testScores = new Float64Array(test.length * start.length)
  for (let k = 0; k < start.length; k++)
    for (let i = 0; i < test.length; i++)
      testScores[i * start.length + k] = centre + scale * scores[k * stride + train.length + i]
  return applyLink(link, testScores, start.length, cuts).values
}

type GrownTree = BinnedTree & { output: number }

function boost(
  sample: Sample,
  features: readonly number[],
  settings: BoostingSettings,
  seed: number,
  grown?: GrownTree[],
) {
  const { tests, heldOut } = settings
  const target = trainingTarget(sample)
  const inputs = inputsOf(sample, features)
  beginFit(sample, inputs, target, settings)

  const bound = target.link === 'identity' ? Infinity : largestStep
  const isConstrained = features.some((feature) => sample.data.features[feature].direction)
  // Each round's fit of the loss's own parameters starts from the last.
  let fitted = target
  const firstSquares: number[] = []
  let treeSeed = deriveSeed(seed, 'boosted')
  function addTrees(
    search: Search,
    { rounds, rate, depth }: Pick<BoostingSettings, 'rounds' | 'rate' | 'depth'>,
  ) {
    const values = floatsAt('values', 2 ** (depth + 1))
    const unfinished = new Set(target.start.keys())
    for (let round = 0; round < rounds && unfinished.size > 0; round++) {
      if (isKnownToKernel(target)) kernel.updateFitted()
      else if (target.tweedie) kernel.giveTweedieGradients(target.tweedie.power)
      else giveGradients((fitted = fittedToScores(fitted)))
      for (const output of unfinished) {
        const squares = kernel.setGradients(output)
        const unexplained = squares / (firstSquares[output] ??= squares)
        treeSeed = (treeSeed + 1) | 0
        const count =
          unexplained > leastShareUnexplained ? search.next(round, output, unexplained, treeSeed) : 0
        if (count === 0) unfinished.delete(output)
        if (count < 2) continue
        if (isConstrained) clampToDirections(count, inputs.length)
        for (let node = 0; node < count; node++)
          values[node] = rate * Math.max(-bound, Math.min(bound, values[node]))
        kernel.addTree(count, output)
        grown?.push({ ...readTree(count, 1), output })
      }
    }
  }

  const binary = [...inputs.keys()].filter((input) => isBinary(sample.data.features[inputs[input].feature]))
  const search = tests
    ? new TreeSearch(sample.train.length, inputs.length, binary, settings, tests)
    : plainSearch(inputs, settings)
  addTrees(search, settings)
  if (heldOut && search.hasAdmitted) addTrees(heldOutSearch(heldOut, search.gains), heldOut)

  const gains = new Float64Array(features.length)
  inputs.forEach(({ place }, input) => (gains[place] += Math.max(0, search.gains[input])))
  const touched = [...new Set([...search.touched].map((input) => inputs[input].feature))]
  fitted = fittedToScores(fitted)
  return { target: fitted, inputs, predictions: testPredictions(sample, fitted), touched, gains }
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
    const grown: GrownTree[] = []
    const { target, inputs } = boost(sample, features, settings, seed, grown)
    const base = target.start.map((score) => target.centre + score)
    const stored = unbin(sample, inputs, { bins: settings.bins, scale: target.scale }, grown)
    return { kind: 'trees', link: target.link, ...(target.cuts && { cuts: target.cuts }), base, ...stored }
  },
})
