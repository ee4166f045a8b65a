import type { EffectShape } from '../../src-shared/api/importance.ts'
import { predictsProbabilities } from '../../src-shared/catalog/targets.ts'
import { millisecondsPerDay } from '../../src-shared/days.ts'
import type { Estimate } from '../../src-shared/estimate.ts'
import { formatNumber } from '../../src-shared/format.ts'
import type { Run } from '../compute/run.ts'
import { mean, quantileOfSorted, range, sampleVariance, sum } from '../compute/statistics.ts'
import { valuesAt } from '../compute/values-at.ts'
import type { FittedModel } from '../learners/learner.ts'
import { outputsOf, type Dataset, type Feature } from '../table/dataset.ts'
import { bandsOf } from '../table/bands.ts'
import { marginOf, pairedInterval, withMargin } from '../evaluation/intervals.ts'
import { atMostRows } from '../table/row-sample.ts'
import { kindOf, outcomeWeights } from '../targets/kinds.ts'

const mostBands = 12
const rowsPerBand = 20
const mostCurves = 12
const backgroundRows = 500

export interface ShapeRequest {
  data: Dataset
  /** Fitted to `data` with all its variables. */
  fitted: FittedModel
  variable: number
  /** Which of a prediction's numbers is traced. */
  output: number
  level: number
  seed: number
}

function describeValue({ levels, datePart }: Feature, value: number): string {
  if (levels) return levels[value]
  return datePart === 'days'
    ? new Date(value * millisecondsPerDay).toISOString().slice(0, 10)
    : formatNumber(value)
}

/** A band's name, its place on the axis, and a value that some row of it really has. */
function describeBand(
  feature: Feature,
  rows: number[],
): { label: string; x: number | null; typical: number } {
  const values = valuesAt(feature.values, rows).sort()
  const [least, most] = [values[0], values[values.length - 1]]
  if (Number.isNaN(least)) return { label: '(missing)', x: null, typical: NaN }
  const typical = values[Math.floor(values.length / 2)]
  const x = feature.levels ? null : quantileOfSorted(values, 0.5)
  if (least === most) return { label: describeValue(feature, least), x, typical }
  const label = feature.levels
    ? `(${new Set(values).size} others)`
    : `${describeValue(feature, least)} to ${describeValue(feature, most)}`
  return { label, x, typical }
}

/** Wilson's interval, which stays within 0 to 1 and is not a point where a band has one class only. */
function shareInterval({ value, low, high }: Estimate, rows: number, level: number): Estimate {
  const z = marginOf(1, Number.MAX_SAFE_INTEGER, level)
  const centre = (value + z ** 2 / rows / 2) / (1 + z ** 2 / rows)
  const margin = (z * Math.sqrt((value * (1 - value)) / rows + (z / rows / 2) ** 2)) / (1 + z ** 2 / rows)
  return {
    value,
    low: Math.max(Math.min(low, centre - margin), 0),
    high: Math.min(Math.max(high, centre + margin), 1),
  }
}

function observedIn({ data, output, level }: ShapeRequest, rows: number[]): Estimate {
  const { target } = data
  const outcomes = new Float64Array(data.rows).fill(NaN)
  for (const row of rows) outcomes[row] = kindOf(target).outcome(target, row, output)
  const estimate = pairedInterval({ ...data, weights: outcomeWeights(data) }, outcomes, level)
  if (predictsProbabilities(target)) return shareInterval(estimate, rows.length, level)
  // A lone row has no spread of its own, so the whole target's stands in.
  return rows.length > 1
    ? estimate
    : withMargin(estimate.value, marginOf(sampleVariance(target.values), data.rows, level))
}

/** How the target varies along a column: as observed, and as the learner has it with the other columns held. */
export async function traceEffect(request: ShapeRequest, run: Run): Promise<EffectShape['curves']> {
  const { data, fitted, variable, output, seed } = request
  const background = atMostRows(data, backgroundRows, seed)
  const weights = outcomeWeights(background) ?? new Float64Array(background.rows).fill(1)
  const outputs = outputsOf(data.target)
  async function modelledAt(index: number, value: number): Promise<number> {
    const values = new Float64Array(background.rows).fill(value)
    const features = background.features.with(index, { ...background.features[index], values })
    const predictions = await fitted.predictDataset({ ...background, features }, run)
    return mean(weights.map((weight, row) => weight * predictions[row * outputs + output])) / mean(weights)
  }

  const curves = data.variables[variable].features.slice(0, mostCurves).map(async (index) => {
    const feature = data.features[index]
    const most = feature.levels
      ? mostBands
      : Math.min(mostBands, Math.max(3, Math.floor(data.rows / rowsPerBand)))
    const { ofRow } = bandsOf(feature, most)
    const bands = [...Map.groupBy(range(data.rows), (row) => ofRow[row])]
      .sort(([a], [b]) => a - b)
      .map(([, rows]) => rows)
      .filter((rows) => sum(rows.map((row) => data.weights?.[row] ?? 1)) > 0)
    const points = bands.map(async (rows) => {
      const { label, x, typical } = describeBand(feature, rows)
      const modelled = await modelledAt(index, typical)
      return { label, x, rows: rows.length, observed: observedIn(request, rows), modelled }
    })
    const kind = feature.levels ? ('category' as const) : ('number' as const)
    return { feature: feature.name, kind, points: await Promise.all(points) }
  })
  return Promise.all(curves)
}
