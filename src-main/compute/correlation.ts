import { mean, range } from './statistics.ts'

/** From 0. Equal values share the mean of their ranks. */
export function ranksOf(values: ArrayLike<number>): Float64Array {
  const order = range(values.length).sort((a, b) => values[a] - values[b])
  const ranks = new Float64Array(values.length)
  for (let start = 0, end = 1; start < order.length; start = end++) {
    while (end < order.length && values[order[end]] === values[order[start]]) end++
    for (let place = start; place < end; place++) ranks[order[place]] = (start + end - 1) / 2
  }
  return ranks
}

/** NaN where either side is constant. */
export function pearson(xs: ArrayLike<number>, ys: ArrayLike<number>): number {
  const [meanX, meanY] = [mean(xs), mean(ys)]
  let [xy, xx, yy] = [0, 0, 0]
  for (let i = 0; i < xs.length; i++) {
    xy += (xs[i] - meanX) * (ys[i] - meanY)
    xx += (xs[i] - meanX) ** 2
    yy += (ys[i] - meanY) ** 2
  }
  return xy / Math.sqrt(xx * yy)
}

export const spearman = (xs: ArrayLike<number>, ys: ArrayLike<number>): number =>
  pearson(ranksOf(xs), ranksOf(ys))
