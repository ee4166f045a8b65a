import { z } from 'zod'
import { measuresOf, metricsFor, type Measure } from '../../src-shared/catalog/metrics.ts'
import { targetCatalog } from '../../src-shared/catalog/targets.ts'
import { badSetup } from '../../src-shared/errors.ts'
import type { Estimate } from '../../src-shared/estimate.ts'
import { averageScore, type RowScores } from '../../src-shared/scoring/row-scores.ts'
import type { MetricName } from '../../src-shared/setup.ts'
import type { Run } from '../compute/run.ts'
import { fingerprint } from '../compute/fingerprint.ts'
import { remembered } from '../compute/remembered.ts'
import { range } from '../compute/statistics.ts'
import { outputsOf } from '../table/dataset.ts'
import { makeBlocks, sumByBlock, type Blocks } from './blocks.ts'
import { lossByRow, type Truth } from './comparison.ts'
import { columnSetSchema, crossValidate, type ColumnSet, type CrossValidation } from './cross-validation.ts'
import { ratioInterval, refittingInflation } from './intervals.ts'
import { ordersRows } from './rare-class.ts'
import { scoreRows } from './scores.ts'

/** Holds arrays by name, so that a record of them is plain JSON. */
export interface ArrayStore {
  put(values: Float64Array): string
  get(name: string): Float64Array
}

function arraysInMemory(): ArrayStore {
  const held: Float64Array[] = []
  return { put: (values) => String(held.push(values) - 1), get: (name) => held[Number(name)] }
}

export const archiveEntrySchema = z.object({ columns: columnSetSchema, predictions: z.string() })
export type ArchiveEntry = z.infer<typeof archiveEntrySchema>

const keyOf = remembered((set: ColumnSet) =>
  'byFold' in set ? fingerprint(set) : JSON.stringify(set.toSorted()),
)

/**
 * Every set of columns that one cross-validation has scored. It keeps their out-of-fold predictions, so another metric
 * or level refits nothing. Scores are relative to the empty set, which must be among them.
 */
export class Archive {
  readonly truth: Truth
  readonly #cutoff: number
  readonly #arrays: ArrayStore
  #entries = new Map<string, ArchiveEntry>()
  #worked = new Map<string, unknown>()

  constructor(truth: Truth, cutoff: number, arrays = arraysInMemory()) {
    this.truth = truth
    this.#cutoff = cutoff
    this.#arrays = arrays
  }

  get entries(): ArchiveEntry[] {
    return [...this.#entries.values()]
  }

  /** Takes in entries whose predictions are stored already. */
  include(entries: ArchiveEntry[]): this {
    for (const entry of entries) this.#entries.set(keyOf(entry.columns), entry)
    return this
  }

  /** Refits the learner on those of the sets that are new. */
  async evaluate(validation: CrossValidation, sets: ColumnSet[], run: Run, stage?: string): Promise<void> {
    const fresh = sets.filter((set) => !this.#entries.has(keyOf(set)))
    const predictions = await crossValidate(validation, fresh, run, stage)
    this.include(fresh.map((columns, at) => ({ columns, predictions: this.#arrays.put(predictions[at]) })))
  }

  /** Takes in predictions that were made elsewhere, and returns a short name for the set. */
  add(columns: Extract<ColumnSet, { byFold: unknown }>, predictions: Float64Array): string {
    this.include([{ columns, predictions: this.#arrays.put(predictions) }])
    return keyOf(columns)
  }

  setOf(key: string): ColumnSet {
    return (this.#entries.get(key) as ArchiveEntry).columns
  }

  /** One array for each repeat. */
  predictions(set: ColumnSet): Float64Array[] {
    const all = this.#arrays.get(this.#nameOf(set))
    const length = this.truth.rows * outputsOf(this.truth.target)
    return range(all.length / length).map((repeat) => all.subarray(repeat * length, (repeat + 1) * length))
  }

  /** False also for a metric that does not suit the target. */
  canDecideBy(metric: MetricName): boolean {
    const suits = metricsFor(this.truth.target).includes(metric)
    return suits && measuresOf(metric).every((measure) => this.#rowsOrNull(measure, []) !== null)
  }

  score(metric: Measure, set: ColumnSet): number {
    return this.rowScores(metric, set).value
  }

  /** How much worse `to` is than `from`, paired row by row. */
  loss(metric: Measure, from: ColumnSet, to: ColumnSet, level: number): Estimate {
    return this.#once(`loss ${metric} ${level}`, [from, to], () => {
      const { blocks, masses } = this.#blocks()
      const byRow = lossByRow(metric, this.rowScores(metric, from), this.rowScores(metric, to))
      return ratioInterval(sumByBlock(blocks, byRow, this.truth.weights), masses, level, {
        ...blocks,
        inflation: refittingInflation,
      })
    })
  }

  /** The share of the guess's loss that the set saves: the scale of every index. */
  skill(set: ColumnSet): number {
    return this.score(targetCatalog[this.truth.target.task].skillMetric, set)
  }

  /** How much more skill `set` has than `other`; by default, than guessing. */
  gain(set: ColumnSet, level: number, other: ColumnSet = []): Estimate {
    return this.loss(targetCatalog[this.truth.target.task].skillMetric, set, other, level)
  }

  ordersRows(set: ColumnSet): boolean {
    return this.#once('orders', [set], () =>
      ordersRows(this.truth, this.predictions(set)[0], this.predictions([])[0]),
    )
  }

  #nameOf(set: ColumnSet): string {
    const entry = this.#entries.get(keyOf(set))
    if (!entry) throw new Error(`The set ${keyOf(set)} has not been scored.`)
    return entry.predictions
  }

  #once<Value>(question: string, sets: ColumnSet[], answer: () => Value): Value {
    const key = [question, ...sets.map((set) => this.#nameOf(set))].join(' ')
    if (!this.#worked.has(key)) this.#worked.set(key, answer())
    return this.#worked.get(key) as Value
  }

  /** Every set is tested on the same rows, so they are gathered once. */
  #blocks(): { blocks: Blocks; masses: Float64Array } {
    return this.#once('blocks', [], () => {
      const { rows, target, weights } = this.truth
      const [guesses] = this.predictions([])
      const tested = range(rows).filter((row) => !Number.isNaN(guesses[row * outputsOf(target)]))
      const blocks = makeBlocks(this.truth, tested)
      return { blocks, masses: sumByBlock(blocks, new Float64Array(rows).fill(1), weights) }
    })
  }

  rowScores(metric: Measure, set: ColumnSet): RowScores {
    const scores = this.#rowsOrNull(metric, set)
    if (scores) return scores
    throw badSetup(
      `The rows that can be tested do not vary enough in "${this.truth.target.name}" to be scored: use more rows, or another split.`,
    )
  }

  #rowsOrNull(metric: Measure, set: ColumnSet): RowScores | null {
    return this.#once(`rows ${metric}`, [set], () => {
      const guesses = this.predictions([])
      const scores = this.predictions(set).flatMap(
        (predictions, repeat) =>
          scoreRows(metric, this.truth, predictions, { cutoff: this.#cutoff, reference: guesses[repeat] }) ??
          [],
      )
      return scores.length > 1 ? averageScore(this.truth, scores) : (scores[0] ?? null)
    })
  }
}
