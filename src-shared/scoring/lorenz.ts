// How well predicted rates put rows in order, with each row as wide as its exposure.
import { ratioScore, type Outcomes, type RowScores } from './row-scores.ts'

const liftBandCount = 10

export const exposureOf = ({ extras }: Outcomes['target'], row: number): number =>
  extras?.exposure?.[row] ?? 1

/** Rows of one rate, with their weighted totals. */
interface Run {
  rows: Int32Array
  exposure: number
  actual: number
  expected: number
}

/** The rows that have a rate, lowest first. */
function runsOf(data: Outcomes, rates: Float64Array): Run[] {
  const order = Int32Array.from(rates.keys())
    .filter((row) => !Number.isNaN(rates[row]))
    .sort((a, b) => rates[a] - rates[b])
  const runs: Run[] = []
  let [first, exposure, actual] = [0, 0, 0]
  order.forEach((row, place) => {
    exposure += (data.weights?.[row] ?? 1) * exposureOf(data.target, row)
    actual += (data.weights?.[row] ?? 1) * data.target.values[row]
    if (rates[order[place + 1]] === rates[row]) return
    runs.push({ rows: order.subarray(first, place + 1), exposure, actual, expected: exposure * rates[row] })
    ;[first, exposure, actual] = [place + 1, 0, 0]
  })
  return runs
}

const totalOf = (runs: Run[], part: Exclude<keyof Run, 'rows'>) =>
  runs.reduce((total, run) => total + run[part], 0)

/** Each row's part in the area between the Lorenz curve and the diagonal, from its pairs with all the others. */
function areaByRow(data: Outcomes, rates: Float64Array): Float64Array {
  const runs = runsOf(data, rates)
  const byRow = new Float64Array(data.rows).fill(NaN)
  // What lies below a run, less what lies above it.
  let [exposure, actual] = [-totalOf(runs, 'exposure'), -totalOf(runs, 'actual')]
  for (const run of runs) {
    for (const row of run.rows)
      byRow[row] =
        data.target.values[row] * (exposure + run.exposure) -
        exposureOf(data.target, row) * (actual + run.actual)
    exposure += 2 * run.exposure
    actual += 2 * run.actual
  }
  return byRow
}

/** The Gini index over that of a perfect order. For a target of 0 and 1 that is twice the AUC, less 1. */
export function normalisedGini(data: Outcomes, rates: Float64Array): RowScores {
  const perfect = rates.map((rate, row) =>
    Number.isNaN(rate) ? NaN : data.target.values[row] / exposureOf(data.target, row),
  )
  const { value, byRow } = ratioScore(data, areaByRow(data, rates), areaByRow(data, perfect))
  // A row is on both sides of its pairs, which doubles its influence.
  return { value, byRow: byRow.map((part) => 2 * part - value) }
}

/** Tenths of the exposure, from the lowest predictions up. Rows with one prediction stay together. */
export function liftBands(data: Outcomes, rates: Float64Array) {
  const runs = runsOf(data, rates)
  const whole = totalOf(runs, 'exposure')
  let passed = 0
  const bands = Map.groupBy(runs, ({ exposure }) =>
    Math.floor((liftBandCount * ((passed += exposure) - exposure / 2)) / whole),
  )
  return Array.from(bands.values(), (band) => {
    const exposure = totalOf(band, 'exposure')
    return {
      rows: band.reduce((count, { rows }) => count + rows.length, 0),
      share: exposure / whole,
      actual: totalOf(band, 'actual') / exposure,
      expected: totalOf(band, 'expected') / exposure,
    }
  })
}
