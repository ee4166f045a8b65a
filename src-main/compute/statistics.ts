/** 0, 1, … count − 1. */
export function range(count: number): number[] {
  const all: number[] = []
  for (let index = 0; index + 1 <= count; index++) all.push(index)
  return all
}

export function sum(values: ArrayLike<number>): number {
  let total = 0
  for (let i = 0; i < values.length; i++) total += values[i]
  return total
}

export const product = (values: readonly number[]): number => values.reduce((all, value) => all * value, 1)

export const mean = (values: ArrayLike<number>): number => sum(values) / values.length

/** With n − 1 in the denominator. */
export function sampleVariance(values: ArrayLike<number>): number {
  const centre = mean(values)
  let squares = 0
  for (let i = 0; i < values.length; i++) squares += (values[i] - centre) ** 2
  return squares / (values.length - 1)
}

/** Linear interpolation between order statistics, as numpy's default. */
export function quantileOfSorted(sorted: ArrayLike<number>, share: number): number {
  const position = share * (sorted.length - 1)
  const below = Math.floor(position)
  return sorted[below] + (position - below) * (sorted[Math.ceil(position)] - sorted[below])
}

export function indexOfLargest(values: ArrayLike<number>): number {
  let largest = 0
  for (let i = 1; i < values.length; i++) if (values[i] > values[largest]) largest = i
  return largest
}

/** Unlike `Math.max(...values)`, for any number of values. */
export const highest = (values: ArrayLike<number>): number => values[indexOfLargest(values)]

/** The places of the values, with equal ones in their own order. */
export const largestFirst = (values: ArrayLike<number>): number[] =>
  range(values.length).sort((a, b) => values[b] - values[a])

/** The Wilson–Hilferty transform of a chi-squared statistic. */
export function normalDeviate(statistic: number, freedom: number): number {
  const spread = 2 / (9 * freedom)
  return (Math.cbrt(statistic / freedom) - 1 + spread) / Math.sqrt(spread)
}

export const sigmoid = (logit: number): number => 1 / (1 + Math.exp(-logit))

/** Turns each run of `width` logits into probabilities, in place. */
export function softmaxRows(logits: Float64Array, width: number): Float64Array {
  for (let start = 0; start < logits.length; start += width) {
    const end = start + width
    let largest = -Infinity
    let total = 0
    for (let i = start; i < end; i++) largest = Math.max(largest, logits[i])
    for (let i = start; i < end; i++) total += logits[i] = Math.exp(logits[i] - largest)
    for (let i = start; i < end; i++) logits[i] /= total
  }
  return logits
}
