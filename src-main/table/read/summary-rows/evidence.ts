// Evidence that a row sums up others is -ln of the chance that a row of data would agree with them so closely.
import { stepOf, type Figures, type Rows } from './rows.ts'

/** Of one column, over a run of rows. */
export class Moments {
  count = 0
  sum = 0
  lowest = Infinity
  highest = -Infinity
  last = NaN
  beforeLast = NaN
  squaredDeviations = 0

  add(value: number): void {
    if (Number.isNaN(value)) return
    if (this.count > 0) this.squaredDeviations += ((value - this.mean) ** 2 * this.count) / (this.count + 1)
    this.count++
    this.sum += value
    if (value < this.lowest) this.lowest = value
    if (value > this.highest) this.highest = value
    this.beforeLast = this.last
    this.last = value
  }

  /** Without a value that was added. The ends are then unknown. */
  without(value: number): Moments {
    const rest = new Moments()
    rest.count = this.count - 1
    rest.sum = this.sum - value
    rest.lowest = -Infinity
    rest.highest = Infinity
    rest.last = rest.beforeLast = rest.mean
    rest.squaredDeviations = Math.max(0, this.squaredDeviations - (value - this.mean) * (value - rest.mean))
    return rest
  }

  get mean(): number {
    return this.sum / this.count
  }

  deviation(lostDegrees = 1): number {
    return Math.sqrt(this.squaredDeviations / Math.max(1, this.count - lostDegrees))
  }
}

export const startRun = ({ figures }: Rows): Moments[] => figures.map(() => new Moments())

export function extendRun(run: Moments[], { figures }: Rows, row: number): void {
  for (let column = 0; column < run.length; column++) run[column].add(figures[column].values[row])
}

export const noMatch = -Infinity

/** Many digits may hide few possible values, as days do that are written in years. */
const finestScale = 1000

/** `slack` allows for the rounding of the summed cells, and `scale` is how widely a cell of data would scatter. */
function agreement(value: number, expected: number, slack: number, scale: number, spacing: number): number {
  const excess = Math.abs(value - expected) - slack - 1e-9 * Math.abs(value)
  if (!(excess <= 0.5)) return noMatch
  const step = stepOf(value)
  if (excess > step / 2) return noMatch
  const isMultiple = Math.abs(value / spacing - Math.round(value / spacing)) < 0.05
  const width = 2 * Math.abs(value - expected) + Math.max(step, isMultiple ? spacing : 0)
  return Math.log(Math.min(finestScale, Math.max(1, scale / width)))
}

export type Statistic = (value: number, run: Moments, column: Figures) => number

/** Three standard deviations of one cell's rounding, in its steps. */
const rounding = 3 / Math.sqrt(12)

export const total: Statistic = (
  value,
  { count, sum, mean, lowest, highest, last, beforeLast },
  { step, spacing },
) => {
  // 1, 2, 3 and 1, 2, 4, 8 end near their sums, and so does a run with one cell that is not 0.
  const trend = count > 1 ? 2 * last - beforeLast : last
  const scale = Math.min(
    Math.abs(sum - mean),
    Math.abs(sum - trend),
    Math.abs(sum - 2 * last),
    Math.abs(sum - lowest),
    Math.abs(sum - highest),
  )
  return agreement(value, sum, rounding * step * Math.sqrt(count), scale, spacing)
}

/** Whether a value of the run may be the `total` of its others. Most rows are ruled out so, at little cost. */
export const isAboutHalf = (value: number, { sum, count }: Moments, { step }: Figures): boolean =>
  Math.abs(2 * value - sum) <= rounding * step * Math.sqrt(count) + 1e-9 * Math.abs(value) + 0.5

export const average: Statistic = (value, run, { step, spacing }) => {
  const scale = Math.min(run.deviation(), run.mean - run.lowest, run.highest - run.mean)
  return agreement(value, run.mean, (rounding * step) / Math.sqrt(run.count), Math.max(0, scale), spacing)
}

const spread =
  (lostDegrees: number, from: (deviation: number, count: number) => number): Statistic =>
  (value, run, { spacing }) => {
    const expected = from(run.deviation(lostDegrees), run.count)
    return agreement(value, expected, 0, expected, spacing)
  }

/** The standard deviation and the variance, of a sample and of a population, and the standard error. */
export const spreads: Statistic[] = [
  ...[1, 0].flatMap((lost) => [
    spread(lost, (deviation) => deviation),
    spread(lost, (deviation) => deviation ** 2),
  ]),
  spread(1, (deviation, count) => deviation / Math.sqrt(count)),
]

/**
 * The evidence that each filled cell of the row is one of the `statistics` of its column's run. A row of totals may
 * also hold ratios, one fewer than its sums, and an odd row one cell more, such as its number.
 */
export function evidenceOf(
  { figures, oddness }: Rows,
  row: number,
  runOf: (column: number) => Moments,
  statistics: Statistic[],
): number {
  let evidence = 0
  let filled = 0
  let sums = 0
  let misses = 0
  let summed = 1
  for (let column = 0; column < figures.length; column++) {
    const value = figures[column].values[row]
    if (Number.isNaN(value)) continue
    filled++
    const run = runOf(column)
    let best = noMatch
    let isSum = false
    if (run.count > 0)
      for (const statistic of statistics) {
        const found = statistic(value, run, figures[column])
        if (found <= best) continue
        best = found
        isSum = statistic === total && found > 1
      }
    if (best > noMatch) evidence += best
    else if (++misses > sums + 2) return noMatch
    if (isSum) {
      sums++
      summed = run.count
    }
  }
  if (misses === filled || misses > Math.max(0, sums - 1) + Math.sign(oddness[row])) return noMatch
  // Of k + 1 rows, only one can be as large as the others together.
  return evidence + Math.log(summed) + (evidence > 1 ? oddness[row] : 0) - misses * Math.log(filled)
}

/** One table in 10,000 of data alone would show as much. */
export const convincing = Math.log(10_000)
