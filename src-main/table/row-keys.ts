const bits = new Float64Array(1)
const halves = new Int32Array(bits.buffer)

/** Folds a number into a 32-bit hash. */
export function mix(hash: number, value: number): number {
  bits[0] = Number.isNaN(value) ? Infinity : value + 0
  const low = Math.imul(hash ^ halves[0], 0x9e3779b1)
  const both = Math.imul(low ^ (low >>> 15) ^ halves[1], 0x85ebca6b)
  return both ^ (both >>> 13)
}

/** A 53-bit hash of each row. Equal rows have equal keys. */
export function rowKeys(
  rows: number,
  columns: number,
  read: (row: number, column: number) => number,
): Float64Array {
  const [low, high] = [new Int32Array(rows), new Int32Array(rows).fill(1)]
  for (let column = 0; column < columns; column++)
    for (let row = 0; row < rows; row++) {
      const value = read(row, column)
      low[row] = mix(low[row], value)
      high[row] = mix(high[row] + low[row], value)
    }
  return Float64Array.from(low, (hash, row) => hash + (high[row] >> 11) * 2 ** 32)
}
