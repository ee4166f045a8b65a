// Maximum likelihood with intervals, for any target. The information is the gradient's rate of change, so it allows for
// what a loss fits by itself: Cox's baseline, or the cuts between grades.
import type { Estimate } from '../../../src-shared/estimate.ts'
import { dot, gram, inverseRoot, rowOf, zeros, type Matrix } from '../../compute/matrices.ts'
import { mean, range, sum } from '../../compute/statistics.ts'
import { makeBlocks, sumByBlock } from '../../evaluation/blocks.ts'
import type { Truth } from '../../evaluation/comparison.ts'
import { marginOf, withMargin } from '../../evaluation/intervals.ts'
import { regress, workOfStep, type Term } from '../../importance/textbook/regression.ts'
import { distinctCodes } from '../../table/bands.ts'
import { kindOf } from '../../targets/kinds.ts'
import { freeScores } from '../../targets/link.ts'
import type { TrainingTarget } from '../../targets/target-kind.ts'
import { Likelihood, type Clusters } from './likelihood.ts'

const mostWork = 3e9
const mostSteps = 8
const settled = 1e-6
/** For each row. It makes the information invertible, and changes only a variance that the rows leave without end. */
const ridge = 1e-9
const mostRidgeShare = 0.01
const mostClusters = 10_000
/** A coefficient that rests on fewer clusters fits them too closely for their spread to be trusted. */
const fewestClusters = 10

/** The independent units of a sandwich estimate. Null where the rows are independent and weigh alike. */
function clustersOf(truth: Truth): Clusters | null {
  if (truth.times) return makeBlocks(truth)
  if (!truth.groups && !truth.weights) return null
  const { codes, count } = distinctCodes(truth.groups ?? range(truth.rows))
  return { count: Math.min(count, mostClusters), ofRow: codes.map((code) => code % mostClusters) }
}

function trainingOf({ rows, target, weights }: Truth, offsets?: Float64Array): TrainingTarget {
  const given = weights ?? new Float64Array(rows).fill(1)
  const unit = mean(given)
  const scaled = given.map((weight) => weight / unit)
  const plain = kindOf(target).training(target, Int32Array.from(range(rows)), scaled)
  if (!offsets) return plain
  // The fit starts from the offsets alone.
  const start = mean(offsets)
  const loss: TrainingTarget['loss'] = (row, scores, gradient, curvature) => {
    scores[0] += (offsets[row] - start) / plain.scale
    return plain.loss(row, scores, gradient, curvature)
  }
  return { ...plain, centre: plain.centre - start, loss }
}

const times = (matrix: Matrix, vector: ArrayLike<number>) =>
  Float64Array.from(range(matrix.rows), (row) => dot(rowOf(matrix, row), vector))

const timesTransposed = (matrix: Matrix) =>
  gram(matrix.rows, matrix.columns, (into, stride, first, end) => {
    for (let row = 0; row < matrix.rows; row++)
      into.set(rowOf(matrix, row).subarray(first, end), row * stride)
  })

/** Finishes the fit by Newton's method. Null if it does not settle. */
function maximise(likelihood: Likelihood, start: Float64Array, clusters: Clusters | null) {
  const { length: size } = start
  const { weights } = likelihood.target
  const ridges = new Float64Array(size).fill(ridge * weights.length)
  for (let steps = 0, coefficients = start; steps < mostSteps; steps++) {
    const here = likelihood.at(coefficients)
    const [information, clusterScores] = [zeros(size, size), zeros(size, clusters?.count ?? 0)]
    for (const index of likelihood.free) {
      const { gradient, losses } = likelihood.ratesOfChange(here, index)
      gradient.forEach((rate, other) => {
        information.values[index * size + other] += rate / 2
        information.values[other * size + index] += rate / 2
      })
      if (clusters) rowOf(clusterScores, index).set(sumByBlock(clusters, losses, weights))
    }
    const inverse = timesTransposed(inverseRoot(information, ridges))
    const step = times(inverse, here.gradient)
    coefficients = coefficients.map((value, index) => value - step[index])
    if (dot(step, here.gradient) < settled)
      return { coefficients, inverse, meat: timesTransposed(clusterScores), pearson: here.pearson }
  }
  return null
}

export interface UnpenalisedFit {
  /** How many scores have coefficients. The last of many classes is their reference. */
  scores: number
  /**
   * A weighted sum of one score's coefficients, on the link scale. `factors` are by column of the terms, after the
   * intercept at 0. Null where the rows do not settle it, as when a level has one class only or a column repeats another.
   */
  estimate(score: number, factors: [column: number, factor: number][]): Estimate | null
}

/** Null where there are too few rows, or too many coefficients. */
export function fitUnpenalised(
  truth: Truth,
  terms: Term[],
  level: number,
  offsets?: Float64Array,
): UnpenalisedFit | null {
  const { rows } = truth
  const target = trainingOf(truth, offsets)
  const clusters = clustersOf(truth)
  const likelihood = new Likelihood(terms, target)
  if (workOfStep(terms, target) + likelihood.workOfInformation > mostWork) return null
  const start = regress(terms, target)
  const fit = maximise(likelihood, start.coefficients, clusters)
  if (!fit) return null

  const scores = freeScores(target)
  const rowsLeft = rows - start.rank
  const isDispersed = target.link === 'identity' || target.isDispersed
  const dispersion = isDispersed ? fit.pearson / rowsLeft : 1
  const samples = clusters?.count ?? (isDispersed ? rowsLeft + 1 : Number.MAX_SAFE_INTEGER)
  const smallSampleFactor = (samples / (samples - 1)) * ((rows - 1) / rowsLeft)
  const support = clusters && likelihood.clustersByColumn(clusters)
  const startOf = (score: number) =>
    target.centre + target.scale * (target.start[score] - (target.start[scores] ?? 0))

  return {
    scores,
    estimate(score, factors) {
      const contrast = new Float64Array(fit.coefficients.length)
      for (const [column, factor] of factors) contrast[column * scores + score] = target.scale * factor
      const spread = times(fit.inverse, contrast)
      const inverse = dot(contrast, spread)
      if (!(ridge * rows * dot(spread, spread) < mostRidgeShare * inverse)) return null
      const sandwich = smallSampleFactor * dot(spread, times(fit.meat, spread))
      const isThin = !support || factors.some(([column]) => support[column] < fewestClusters)
      const variance = Math.max(support ? sandwich : 0, isThin ? dispersion * inverse : 0)
      const base = sum(factors.map(([column, factor]) => (column === 0 ? factor * startOf(score) : 0)))
      const estimate = withMargin(base + dot(contrast, fit.coefficients), marginOf(variance, samples, level))
      return Number.isFinite(estimate.high) ? estimate : null
    },
  }
}
