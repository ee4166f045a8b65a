// Partial dependence: the mean prediction when every row is given one value of a column.
import type { Effect, EffectCurve } from '../../../src-shared/api/description.ts'
import type { Estimate } from '../../../src-shared/estimate.ts'
import { createRandom, deriveSeed, shuffle } from '../../compute/random.ts'
import type { Run } from '../../compute/run.ts'
import { dot } from '../../compute/matrices.ts'
import { largestFirst, mean, range, sum } from '../../compute/statistics.ts'
import { bandsOf } from '../../table/bands.ts'
import { tally } from '../../table/columns.ts'
import { outputsOf, takeRows, type Dataset, type Feature } from '../../table/dataset.ts'
import { kindOf, outcomeWeights } from '../../targets/kinds.ts'
import { placesOf } from '../../targets/parts.ts'
import { refits, type Measure } from './bands.ts'
import { columnKindOf } from './summaries.ts'

const mostPoints = 20
const rowsPerRound = 32

interface Point {
  value: number
  rows: number
}

/** The commonest levels, or the middle value of each band of a number. */
function pointsOf(feature: Feature): Point[] {
  const { values, counts } = tally(feature.values)
  if (feature.levels)
    return largestFirst(counts)
      .slice(0, mostPoints)
      .map((at) => ({ value: values[at], rows: counts[at] }))
  const { count, ofRow } = bandsOf(feature, mostPoints)
  return range(count).map((band) => {
    const sorted = feature.values.filter((_, row) => ofRow[row] === band).sort()
    return { value: sorted[Math.floor(sorted.length / 2)], rows: sorted.length }
  })
}

/** For each round, rows drawn at even steps through their weight, so that plain means over them are weighted ones. */
function drawRows(data: Dataset, seed: number): number[][] {
  const weights = outcomeWeights(data) ?? new Float64Array(data.rows).fill(1)
  const random = createRandom(deriveSeed(seed, 'effects'))
  const step = sum(weights) / (refits * rowsPerRound)
  const drawn: number[] = []
  let passed = 0
  for (const row of shuffle(range(data.rows), random))
    for (passed += weights[row]; passed > (drawn.length + 0.5) * step;) drawn.push(row)
  shuffle(drawn, random)
  return range(refits).map((round) => drawn.slice(round * rowsPerRound, (round + 1) * rowsPerRound))
}

/** What is traced for each target. */
const readoutsOf = ({ target }: Dataset) =>
  placesOf(target.parts ?? [target]).flatMap(({ target: own, first, width }, part) =>
    (kindOf(own).readouts?.(own) ?? [{ of: ([value]) => value }]).map((readout) => ({
      ...readout,
      part,
      first,
      width,
    })),
  )

/** It is `mixed` only where it both rises and falls by more than its band. Otherwise the trend decides. */
function directionOf(
  shape: EffectCurve['shape'],
  isOrdered: boolean,
): Pick<EffectCurve, 'direction' | 'isClear'> {
  const risesIn = (points: typeof shape) =>
    points.some(({ high }, at) => points.slice(at + 1).some(({ low }) => low > high))
  const [rises, falls] = [risesIn(shape), risesIn(shape.toReversed())]
  const isClear = rises || falls
  if (!isOrdered || shape.every(({ effect }) => effect === shape[0].effect))
    return { direction: null, isClear }
  if (rises && falls) return { direction: 'mixed', isClear }
  const isUp = isClear ? rises : sum(shape.map(({ effect, rows }, at) => rows * effect * at)) > 0
  return { direction: isUp ? 'up' : 'down', isClear }
}

export interface Tracing {
  measure: Measure
  /** For one of the targets, from the figures of `measure` with their bands. */
  effectOf(estimates: Estimate[], part: number): Effect
}

/** One for each of the dataset's features. */
export function traceEffects(data: Dataset, seed: number, run: Run): Tracing[] {
  const readouts = readoutsOf(data)
  const outputs = outputsOf(data.target)
  const drawn = drawRows(data, seed)
  return data.features.map((feature, index) => {
    const points = pointsOf(feature)
    const tried = [...points.map(({ value }) => value), ...(feature.values.some(Number.isNaN) ? [NaN] : [])]
    const masses = points.map(({ rows }) => rows)

    const measure: Measure = async (fit, round) => {
      const rows = takeRows(
        data,
        tried.flatMap(() => drawn[round]),
      )
      tried.forEach((value, at) =>
        rows.features[index].values.fill(value, at * rowsPerRound, (at + 1) * rowsPerRound),
      )
      const predictions = await fit.predictDataset(rows, run)
      const curves = readouts.map(({ of, first, width }) => {
        const read = (row: number) =>
          of(predictions.subarray(row * outputs + first, row * outputs + first + width))
        const means = tried.map((_, at) =>
          mean(range(rowsPerRound).map((row) => read(at * rowsPerRound + row))),
        )
        // From the first, so that a level curve is exactly 0.
        const moves = means.map((value) => value - means[0])
        const centre = dot(masses, moves) / sum(masses) || 0
        return moves.map((move) => move - centre)
      })
      return Float64Array.from(curves.flat())
    }

    function curveOf(estimates: Estimate[]): Omit<EffectCurve, 'class'> {
      const shape = points.map(({ value, rows }, at) => {
        const { value: effect, low, high } = estimates[at]
        return { at: feature.levels?.[value] ?? value, effect, low, high, rows }
      })
      return { ...directionOf(shape, !feature.levels), shape, gap: estimates[points.length] ?? null }
    }

    const effectOf: Tracing['effectOf'] = (estimates, part) => ({
      column: feature.column,
      name: feature.name,
      kind:
        feature.datePart === 'month' || feature.datePart === 'weekday'
          ? feature.datePart
          : columnKindOf(feature),
      curves: readouts.flatMap((readout, at) =>
        readout.part === part
          ? { class: readout.class, ...curveOf(estimates.slice(at * tried.length, (at + 1) * tried.length)) }
          : [],
      ),
    })
    return { measure, effectOf }
  })
}
