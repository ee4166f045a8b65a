export function valuesAt(
  values: Float64Array,
  rows: ArrayLike<number>,
  into = new Float64Array(rows.length),
): Float64Array {
  for (let i = 0; i < rows.length; i++) into[i] = values[rows[i]]
  return into
}
