import { range } from '../../compute/statistics.ts'
import type { BoostingSettings, ChanceTests } from './boosting-settings.ts'
import { floatsAt, integersAt, kernel, nodeField } from './kernel.ts'

/** The features that a tree's top levels split on without looking at the target. */
type BlindTop = readonly number[]

/** Chooses a boosted model's trees. The kernel's features are the fit's inputs. */
export interface Search {
  /**
   * Leaves a tree for the present gradients in the kernel and returns its count of nodes: 1 to add none this round, and
   * 0 when this output is finished. `unexplained` is the share of the first round's Σ residual² that is left.
   */
  next(round: number, output: number, unexplained: number, seed: number): number
}

/** The state of one score: a class, or the only one. */
interface Progress {
  /** Rounds that may still pass without a convincing tree. */
  credit: number
  top: BlindTop | null
}

/** A feature that explains less of the variance than this is not admitted, however sure its effect. */
const leastShareToEnter = 1e-4

/** Most rounds look at the admitted features alone, which is what makes idle ones cheap. */
const looksAtEveryFeature = (round: number) => round < 4 || round % (round < 32 ? 4 : 16) === 0

/** Decides, round by round, which tree is added and when to stop, by asking what chance alone would have gained. */
export class TreeSearch implements Search {
  /** The features that a tree has used or a decision has rested on. The fit is the same without any other. */
  readonly touched = new Set<number>()
  /** For each feature, what its splits gained in all, in units of the first round's noise. */
  readonly gains: Float64Array
  #admitted = new Set<number>()
  #progress: Progress[] = []
  #rows: number
  #features: number[]
  #binary: number[]
  #settings: BoostingSettings
  #tests: ChanceTests
  #entryGain = 0
  #entryGainPerDepth = 0
  #nodeGains: Float32Array
  #nodes: Int32Array

  constructor(
    rows: number,
    features: number,
    binary: number[],
    settings: BoostingSettings,
    tests: ChanceTests,
  ) {
    this.gains = new Float64Array(features)
    this.#rows = rows
    this.#features = range(features)
    this.#binary = binary
    this.#settings = settings
    this.#tests = tests
    kernel.beginPairs()
    this.#nodeGains = floatsAt('gains', 2 ** (settings.depth + 1))
    this.#nodes = integersAt(kernel.nodes.value, this.#nodeGains.length * nodeField.size)
  }

  get hasAdmitted(): boolean {
    return this.#admitted.size > 0
  }

  next(round: number, output: number, unexplained: number, seed: number): number {
    const progress = (this.#progress[output] ??= { credit: 0, top: null })
    // As in Benjamini and Hochberg's rule, each discovery lowers the bar. Only near the root, where nodes are few.
    const relief = 2 * Math.log(Math.max(1, (this.#admitted.size + 1) / 2))
    this.#entryGainPerDepth = this.#tests.entryGainPerDepth + relief
    this.#entryGain = Math.max(
      this.#bar(this.#tests.entryGain - relief),
      (leastShareToEnter * this.#rows) / unexplained,
    )

    let top = this.#tests.pairRounds.includes(round) ? this.#findTop(progress, this.#screenedTops()) : null
    top ??= this.#keptTop(progress)
    let count = this.#grow(top ?? [], looksAtEveryFeature(round), unexplained, seed)
    if (!kernel.convincing.value && progress.credit < 1 && !looksAtEveryFeature(round))
      count = this.#grow([], true, unexplained, seed)
    if (kernel.convincing.value) progress.credit += this.#tests.credit
    else if (progress.credit >= 1) progress.credit--
    else {
      top = this.#findTop(progress, this.#lastTops())
      if (!top) return 0
      count = this.#grow(top, true, unexplained, seed)
    }
    for (let node = 0; node < count; node++) this.#admit(this.#featureAt(node))
    this.#addGains(0, unexplained)
    return count
  }

  /**
   * Only what a split wins beyond chance counts, or noise with many cuts would gather gain round after round. A blind
   * split has no gain of its own, and is credited with that of the splits which it makes possible.
   */
  #addGains(node: number, unit: number): number {
    const feature = this.#featureAt(node)
    if (feature < 0) return 0
    const left = this.#nodes[node * nodeField.size + nodeField.left]
    const below = this.#addGains(left, unit) + this.#addGains(left + 1, unit)
    const own = this.#nodeGains[node]
    const gain = own === 0 ? below : Math.max(0, own - this.#bar(this.#tests.treeGain))
    this.gains[feature] += unit * gain
    return gain
  }

  /** A gain cannot exceed the count of rows, so on few rows a χ² bar is lowered to its likelihood ratio's. */
  #bar(chiSquared: number): number {
    const rows = this.#rows
    return (rows * (1 - Math.exp(-chiSquared / rows)) * rows) / (rows + 2)
  }

  #featureAt(node: number): number {
    return this.#nodes[node * nodeField.size + nodeField.feature]
  }

  #admit(feature: number): void {
    if (feature < 0 || this.#admitted.has(feature)) return
    this.#admitted.add(feature)
    this.touched.add(feature)
    kernel.admit(feature)
  }

  #touch(count: number): number {
    for (let node = 0; node < count; node++)
      if (this.#featureAt(node) >= 0) this.touched.add(this.#featureAt(node))
    return count
  }

  #grow(
    [first = -1, second = -1]: BlindTop,
    everyFeature: boolean,
    unexplained: number,
    seed: number,
  ): number {
    const { minGain, minGainPerDepth, featureHeat, cutHeat, depth } = this.#settings
    const perDepth = minGainPerDepth[1] + (minGainPerDepth[0] - minGainPerDepth[1]) * unexplained
    const convincingGain = this.#bar(this.#tests.treeGain + 2 * Math.log(this.#admitted.size || 1))
    kernel.setSearch(everyFeature, this.#entryGain, this.#entryGainPerDepth, convincingGain)
    kernel.setGrowth(minGain, perDepth, featureHeat, cutHeat, seed)
    const count = kernel.growBoostedTree(depth, first, second, false)
    return everyFeature ? this.#touch(count) : count
  }

  /** The summed gain of the best splits just below a blind top. */
  #probe(top: BlindTop): number {
    kernel.setGrowth(0, 0, 0, 0, 0)
    const count = kernel.growBoostedTree(top.length + 1, top[0] ?? -1, top[1] ?? -1, true)
    let total = 0
    for (let node = 0; node < count; node++) total += this.#nodeGains[node]
    return total
  }

  /** A top is used in the rounds when it beats the best single split, and forgotten once it shows nothing. */
  #keptTop(progress: Progress): BlindTop | null {
    if (!progress.top) return null
    kernel.setSearch(false, 0, 0, Infinity)
    const surplus = this.#probe(progress.top) - this.#bar(this.#tests.treeGain) * progress.top.length * 2
    if (surplus <= 0) progress.top = null
    return surplus > this.#probe([]) ? progress.top : null
  }

  #findTop(progress: Progress, tops: BlindTop[]): BlindTop | null {
    if (tops.length === 0) return null
    kernel.setSearch(true, this.#entryGain, 0, Infinity)
    const single = this.#probe([])
    this.#touch(1)
    kernel.setSearch(true, this.#bar(this.#tests.interactionGain) / 3, 0, Infinity)
    let [best, bestSurplus]: [BlindTop | null, number] = [null, 0]
    for (const top of tops) {
      const surplus = this.#probe(top) - single - this.#bar(this.#tests.interactionGain * top.length)
      if (surplus > bestSurplus) [best, bestSurplus] = [top, surplus]
    }
    if (!best) return null
    this.#nodeGains.fill(0)
    this.#probe(best)
    const strongest = this.#featureAt(this.#nodeGains.indexOf(Math.max(...this.#nodeGains)))
    this.#touch(this.#nodeGains.findLastIndex((gain) => gain > 0) + 1)
    for (const feature of [...best, strongest]) this.#admit(feature)
    return (progress.top = best)
  }

  #screenedTops(): BlindTop[] {
    if (kernel.findPair() < this.#bar(this.#tests.interactionGain)) return []
    const pair = [kernel.firstOfPair.value, kernel.secondOfPair.value]
    for (const feature of pair) this.touched.add(feature)
    return pair.map((feature) => [feature])
  }

  #lastTops(): BlindTop[] {
    const { triesEveryRoot, triesBinaryPairs } = this.#tests
    const binary = triesBinaryPairs ? this.#binary : []
    const pairs = binary.flatMap((first, place) => binary.slice(place + 1).map((second) => [first, second]))
    return [...(triesEveryRoot ? this.#features.map((feature) => [feature]) : this.#screenedTops()), ...pairs]
  }
}
