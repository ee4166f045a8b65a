import { outputsOf, type Dataset } from '../table/dataset.ts'

/** The weighted mean of the target over `rows`, or each class's share. Rows that all weigh nothing count alike. */
export function meanOfTarget({ target, weights }: Dataset, rows: Int32Array): Float64Array {
  const weighted = weights !== null && rows.some((row) => weights[row] > 0)
  const sums = new Float64Array(outputsOf(target))
  let total = 0
  for (const row of rows) {
    const weight = weighted ? weights[row] : 1
    if (target.classes) sums[target.values[row]] += weight
    else sums[0] += weight * target.values[row]
    total += weight
  }
  return sums.map((sum) => sum / total)
}
