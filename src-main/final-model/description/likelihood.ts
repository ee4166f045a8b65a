import { range } from '../../compute/statistics.ts'
import type { Blocks } from '../../evaluation/blocks.ts'
import { withIntercept, type Term } from '../../importance/textbook/regression.ts'
import { guessesFor } from '../../targets/kinds.ts'
import { freeScores } from '../../targets/link.ts'
import type { TrainingTarget } from '../../targets/target-kind.ts'

/** Sets of rows that are independent of each other. */
export type Clusters = Pick<Blocks, 'count' | 'ofRow'>

/** The loss at some coefficients. */
export interface Expansion {
  coefficients: Float64Array
  /** With its own parameters fitted to them. */
  target: TrainingTarget
  /** Each row's, unweighted. */
  losses: Float64Array
  gradient: Float64Array
  /** Pearson's χ², for a loss whose dispersion is to be estimated. */
  pearson: number
}

/** For a central difference, in standardised columns. */
const nudge = 1e-5

/** A target's loss as a function of the coefficients of an intercept and some terms, laid out as `regress` has them. */
export class Likelihood {
  readonly target: TrainingTarget
  /** A loss with parameters of its own has no use for the intercept. */
  readonly free: number[]
  #terms: Term[]
  #firstColumns: number[]
  #scores: number

  constructor(terms: Term[], target: TrainingTarget) {
    let columns = 0
    this.target = target
    this.#terms = withIntercept(terms, target)
    this.#firstColumns = this.#terms.map(({ width }) => (columns += width) - width)
    this.#scores = freeScores(target)
    this.free = range(columns * this.#scores).slice(target.given ? this.#scores : 0)
  }

  /** About the multiplications that the rates of change in every coefficient take. */
  get workOfInformation(): number {
    return 4 * this.free.length * this.target.weights.length * this.#terms.length * this.#scores
  }

  #forEachEntry(visit: (row: number, column: number, value: number) => void): void {
    this.#terms.forEach(({ codes, values }, term) => {
      const first = this.#firstColumns[term]
      for (let row = 0; row < values.length; row++)
        if (values[row] !== 0) visit(row, first + (codes?.[row] ?? 0), values[row])
    })
  }

  /** The target's own parameters are fitted from where `near` has them. */
  at(coefficients: Float64Array, near = this.target): Expansion {
    const { start, weights } = near
    const power = near.tweedie?.power ?? 1
    const [width, fitted] = [start.length, this.#scores]
    const scores = guessesFor(weights.length, start)
    this.#forEachEntry((row, column, value) => {
      for (let k = 0; k < fitted; k++) scores[row * width + k] += value * coefficients[column * fitted + k]
    })
    const target = near.given?.(scores).given?.(scores) ?? near
    const [own, curvature] = [new Float64Array(width), new Float64Array(width)]
    const slopes = new Float64Array(scores.length)
    let pearson = 0
    const losses = weights.map((weight, row) => {
      for (let k = 0; k < width; k++) own[k] = scores[row * width + k]
      const loss = target.loss(row, own, own, curvature)
      for (let k = 0; k < width; k++) slopes[row * width + k] = weight * own[k]
      const expectedCurvature = curvature[0] + (power - 1) * own[0]
      pearson += (weight * own[0] ** 2) / expectedCurvature
      return loss
    })
    const gradient = new Float64Array(coefficients.length)
    this.#forEachEntry((row, column, value) => {
      for (let k = 0; k < fitted; k++) gradient[column * fitted + k] += value * slopes[row * width + k]
    })
    gradient.fill(0, 0, this.free[0])
    return { coefficients, target, losses, gradient, pearson }
  }

  /** In one coefficient. The gradient's is a column of the information, and the losses' are the rows' efficient scores. */
  ratesOfChange({ coefficients, target }: Expansion, index: number): Pick<Expansion, 'gradient' | 'losses'> {
    const [up, down] = [nudge, -nudge].map((by) =>
      this.at(coefficients.with(index, coefficients[index] + by), target),
    )
    const rateOf = (part: 'gradient' | 'losses') =>
      up[part].map((value, at) => (value - down[part][at]) / (2 * nudge))
    return { gradient: rateOf('gradient'), losses: rateOf('losses') }
  }

  /** In how many clusters each column is ever other than 0. */
  clustersByColumn({ ofRow }: Clusters): number[] {
    const seen: Set<number>[] = []
    this.#forEachEntry((row, column) => (seen[column] ??= new Set()).add(ofRow[row]))
    return seen.map(({ size }) => size)
  }
}
