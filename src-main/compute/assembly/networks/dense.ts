import { addProduct, storePair, sumOfLanes } from './vectors'

/**
 * out = max(floor, start + a · b), with a[i, k] at i · aRow + k · aStep so that it may be transposed, and the rows of
 * `start` `startRow` apart: 0 for a bias, `width` to accumulate. Tiles of 4 × 8 stay in registers.
 */
export function multiply(
  out: usize,
  a: usize,
  b: usize,
  rows: usize,
  depth: usize,
  width: usize,
  aRow: usize,
  aStep: usize,
  start: usize,
  startRow: usize,
  floor: f32,
): void {
  const line = width << 2
  aRow <<= 2
  aStep <<= 2
  startRow <<= 2
  let row: usize = 0
  for (; row + 4 <= rows; row += 4) {
    let column: usize = 0
    for (; column + 32 <= line; column += 32)
      multiplyTile(
        out + row * line + column,
        a + row * aRow,
        b + column,
        depth,
        line,
        aRow,
        aStep,
        start + row * startRow + column,
        startRow,
        floor,
      )
    if (column < line)
      for (let i = row; i < row + 4; i++)
        multiplyLine(out + i * line, a + i * aRow, b, depth, line, column, aStep, start + i * startRow, floor)
  }
  for (; row < rows; row++)
    multiplyLine(out + row * line, a + row * aRow, b, depth, line, 0, aStep, start + row * startRow, floor)
}

function multiplyTile(
  out: usize,
  a: usize,
  b: usize,
  depth: usize,
  line: usize,
  aRow: usize,
  aStep: usize,
  start: usize,
  startRow: usize,
  floor: f32,
): void {
  let c00 = v128.load(start),
    c01 = v128.load(start, 16)
  let c10 = v128.load(start + startRow),
    c11 = v128.load(start + startRow, 16)
  let c20 = v128.load(start + 2 * startRow),
    c21 = v128.load(start + 2 * startRow, 16)
  let c30 = v128.load(start + 3 * startRow),
    c31 = v128.load(start + 3 * startRow, 16)
  const aRow2 = aRow << 1,
    aRow3 = aRow2 + aRow
  const end = b + depth * line
  do {
    const b0 = v128.load(b),
      b1 = v128.load(b, 16)
    let x = v128.load32_splat(a)
    c00 = addProduct(c00, x, b0)
    c01 = addProduct(c01, x, b1)
    x = v128.load32_splat(a + aRow)
    c10 = addProduct(c10, x, b0)
    c11 = addProduct(c11, x, b1)
    x = v128.load32_splat(a + aRow2)
    c20 = addProduct(c20, x, b0)
    c21 = addProduct(c21, x, b1)
    x = v128.load32_splat(a + aRow3)
    c30 = addProduct(c30, x, b0)
    c31 = addProduct(c31, x, b1)
    a += aStep
    b += line
  } while (b < end)
  const least = f32x4.splat(floor)
  storePair(out, c00, c01, least)
  storePair(out + line, c10, c11, least)
  storePair(out + 2 * line, c20, c21, least)
  storePair(out + 3 * line, c30, c31, least)
}

function multiplyLine(
  out: usize,
  a: usize,
  b: usize,
  depth: usize,
  line: usize,
  column: usize,
  aStep: usize,
  start: usize,
  floor: f32,
): void {
  const least = f32x4.splat(floor)
  for (; column + 64 <= line; column += 64) {
    const from = start + column
    let c0 = v128.load(from),
      c1 = v128.load(from, 16),
      c2 = v128.load(from, 32),
      c3 = v128.load(from, 48)
    for (let k: usize = 0, at = b + column; k < depth; k++, at += line) {
      const x = v128.load32_splat(a + k * aStep)
      c0 = addProduct(c0, x, v128.load(at))
      c1 = addProduct(c1, x, v128.load(at, 16))
      c2 = addProduct(c2, x, v128.load(at, 32))
      c3 = addProduct(c3, x, v128.load(at, 48))
    }
    storePair(out + column, c0, c1, least)
    storePair(out + column + 32, c2, c3, least)
  }
  for (; column < line; column += 16) {
    let c = v128.load(start + column)
    for (let k: usize = 0; k < depth; k++)
      c = addProduct(c, v128.load32_splat(a + k * aStep), v128.load(b + k * line + column))
    v128.store(out + column, f32x4.pmax(c, least))
  }
}

/** out[row] = a[row] · vector + bias. */
export function dotRows(out: usize, a: usize, vector: usize, bias: usize, rows: usize, depth: usize): void {
  for (let row: usize = 0; row < rows; row++, a += depth << 2) {
    let c = f32x4.splat(0)
    for (let k: usize = 0; k < depth << 2; k += 16) c = addProduct(c, v128.load(a + k), v128.load(vector + k))
    store<f32>(out + (row << 2), sumOfLanes(c) + load<f32>(bias))
  }
}

/** out[column] += the sum of that column of a, whose rows are `aRow` apart. Any width. */
export function sumColumns(out: usize, a: usize, rows: usize, width: usize, aRow: usize): void {
  for (let column: usize = 0; column < width << 2; column += 4) {
    let total = load<f32>(out + column)
    for (let row: usize = 0; row < rows; row++) total += load<f32>(a + ((row * aRow) << 2) + column)
    store<f32>(out + column, total)
  }
}

/** Any width. The rows of `out` are `outRow` apart. */
export function transpose(out: usize, a: usize, rows: usize, width: usize, outRow: usize): void {
  for (let row: usize = 0; row < rows; row++)
    for (let column: usize = 0, to = out + (row << 2); column < width; column++, a += 4, to += outRow << 2)
      store<f32>(to, load<f32>(a))
}
