import { WinnowError } from '../../src-shared/errors.ts'
import type { Estimate } from '../../src-shared/estimate.ts'
import { lowerIsBetter } from '../../src-shared/catalog/metrics.ts'
import { range } from '../compute/statistics.ts'
import { makeBlocks, sumByBlock, type Blocks } from '../evaluation/blocks.ts'
import { ratioInterval, refittingInflation } from '../evaluation/intervals.ts'
import { ordersRows } from '../evaluation/rare-class.ts'
import { scoreRows, type Measure } from '../evaluation/metrics/metrics.ts'
import { averageScore, type RowScores } from '../evaluation/metrics/row-scores.ts'
import { outputsOf, type Dataset } from '../table/dataset.ts'
import type { Shelf } from './path.ts'

/** All of a dataset that scores and their intervals depend on. */
export type Truth = Pick<Dataset, 'rows' | 'target' | 'weights' | 'groups' | 'times'>

/** Row by row, how much worse the second scores are than the first. */
export const lossByRow = (metric: Measure, from: RowScores, to: RowScores): Float64Array =>
  from.byRow.map((score, row) => (lowerIsBetter(metric) ? to.byRow[row] - score : score - to.byRow[row]))

/** Scores and compares stored measurements in any metric, so that changing the metric refits nothing. */
export class Judge {
  readonly truth: Truth
  readonly shelf: Shelf
  /** The measurement of no columns at all. */
  readonly baseline: string
  readonly cutoff: number
  /** Every measurement tests the same rows, so they are gathered once. */
  #blocks: Blocks
  #masses: Float64Array
  #scores = new Map<string, RowScores | null>()
  #losses = new Map<string, Estimate>()

  constructor(truth: Truth, shelf: Shelf, baseline: string, cutoff: number) {
    this.truth = truth
    this.shelf = shelf
    this.baseline = baseline
    this.cutoff = cutoff
    const [predictions] = this.predictions(baseline)
    const tested = range(truth.rows).filter(
      (row) => !Number.isNaN(predictions[row * outputsOf(truth.target)]),
    )
    this.#blocks = makeBlocks(truth, tested)
    this.#masses = sumByBlock(this.#blocks, new Float64Array(truth.rows).fill(1), truth.weights)
  }

  /** The predictions of each shuffle. */
  predictions(measurement: string): Float64Array[] {
    const all = this.shelf.get(measurement)
    const length = this.truth.rows * outputsOf(this.truth.target)
    return range(all.length / length).map((shuffle) => all.subarray(shuffle * length, (shuffle + 1) * length))
  }

  canScore(metric: Measure): boolean {
    return this.#rowsOrNull(metric, this.baseline) !== null
  }

  score(metric: Measure, measurement: string): number {
    return this.#rows(metric, measurement).value
  }

  /** A rare class can be told apart well, by AUC, with next to none of its variance explained. */
  ordersRows(measurement: string): boolean {
    return ordersRows(this.truth, this.predictions(measurement)[0], this.predictions(this.baseline)[0])
  }

  /** How much worse `to` is than `from`, paired row by row. */
  loss(metric: Measure, from: string, to: string, level: number): Estimate {
    const key = `${metric} ${from} ${to} ${level}`
    let loss = this.#losses.get(key)
    if (!loss) {
      const byRow = lossByRow(metric, this.#rows(metric, from), this.#rows(metric, to))
      loss = ratioInterval(
        sumByBlock(this.#blocks, byRow, this.truth.weights),
        this.#masses,
        level,
        refittingInflation,
      )
      this.#losses.set(key, loss)
    }
    return loss
  }

  #rows(metric: Measure, measurement: string): RowScores {
    const scores = this.#rowsOrNull(metric, measurement)
    if (scores) return scores
    throw new WinnowError(
      'bad-setup',
      `The rows that can be tested do not vary enough in "${this.truth.target.name}" to be scored: use more rows, or another split.`,
    )
  }

  #rowsOrNull(metric: Measure, measurement: string): RowScores | null {
    const key = `${metric} ${measurement}`
    if (!this.#scores.has(key)) {
      const references = this.predictions(this.baseline)
      const scores = this.predictions(measurement).flatMap(
        (predictions, shuffle) =>
          scoreRows(metric, this.truth, predictions, {
            cutoff: this.cutoff,
            reference: references[shuffle],
          }) ?? [],
      )
      this.#scores.set(key, scores.length > 1 ? averageScore(this.truth, scores) : (scores[0] ?? null))
    }
    return this.#scores.get(key) ?? null
  }
}
