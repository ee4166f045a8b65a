import { accumulate, addProduct, storePair } from './vectors'

// In a sparse matrix, row r has the entries from starts[r] to starts[r + 1] of `columns` and `values`.

/** `multiply` for a sparse a. */
export function multiplySparse(
  out: usize,
  starts: usize,
  columns: usize,
  values: usize,
  b: usize,
  rows: usize,
  width: usize,
  start: usize,
  startRow: usize,
  floor: f32,
): void {
  const line = width << 2
  const least = f32x4.splat(floor)
  for (let row: usize = 0; row < rows; row++, out += line, start += startRow << 2) {
    const first = load<usize>(starts + (row << 2)) << 2,
      end = load<usize>(starts + (row << 2), 4) << 2
    let column: usize = 0
    for (; column + 128 <= line; column += 128) {
      const from = start + column
      let c0 = v128.load(from),
        c1 = v128.load(from, 16),
        c2 = v128.load(from, 32),
        c3 = v128.load(from, 48)
      let c4 = v128.load(from, 64),
        c5 = v128.load(from, 80),
        c6 = v128.load(from, 96),
        c7 = v128.load(from, 112)
      for (let entry = first; entry < end; entry += 4) {
        const x = v128.load32_splat(values + entry)
        const at = b + column + load<usize>(columns + entry) * line
        c0 = addProduct(c0, x, v128.load(at))
        c1 = addProduct(c1, x, v128.load(at, 16))
        c2 = addProduct(c2, x, v128.load(at, 32))
        c3 = addProduct(c3, x, v128.load(at, 48))
        c4 = addProduct(c4, x, v128.load(at, 64))
        c5 = addProduct(c5, x, v128.load(at, 80))
        c6 = addProduct(c6, x, v128.load(at, 96))
        c7 = addProduct(c7, x, v128.load(at, 112))
      }
      storePair(out + column, c0, c1, least)
      storePair(out + column + 32, c2, c3, least)
      storePair(out + column + 64, c4, c5, least)
      storePair(out + column + 96, c6, c7, least)
    }
    for (; column < line; column += 16) {
      let c = v128.load(start + column)
      for (let entry = first; entry < end; entry += 4)
        c = addProduct(
          c,
          v128.load32_splat(values + entry),
          v128.load(b + column + load<usize>(columns + entry) * line),
        )
      v128.store(out + column, f32x4.pmax(c, least))
    }
  }
}

/** out += aᵀ · b for a sparse a. */
export function scatterSparse(
  out: usize,
  starts: usize,
  columns: usize,
  values: usize,
  b: usize,
  rows: usize,
  width: usize,
): void {
  const line = width << 2
  for (let row: usize = 0; row < rows; row++, b += line) {
    const first = load<usize>(starts + (row << 2)) << 2,
      end = load<usize>(starts + (row << 2), 4) << 2
    let column: usize = 0
    for (; column + 128 <= line; column += 128) {
      const from = b + column
      const b0 = v128.load(from),
        b1 = v128.load(from, 16),
        b2 = v128.load(from, 32),
        b3 = v128.load(from, 48)
      const b4 = v128.load(from, 64),
        b5 = v128.load(from, 80),
        b6 = v128.load(from, 96),
        b7 = v128.load(from, 112)
      for (let entry = first; entry < end; entry += 4) {
        const x = v128.load32_splat(values + entry)
        const at = out + column + load<usize>(columns + entry) * line
        accumulate(at, x, b0)
        accumulate(at + 16, x, b1)
        accumulate(at + 32, x, b2)
        accumulate(at + 48, x, b3)
        accumulate(at + 64, x, b4)
        accumulate(at + 80, x, b5)
        accumulate(at + 96, x, b6)
        accumulate(at + 112, x, b7)
      }
    }
    for (; column < line; column += 16)
      for (let entry = first; entry < end; entry += 4)
        accumulate(
          out + column + load<usize>(columns + entry) * line,
          v128.load32_splat(values + entry),
          v128.load(b + column),
        )
  }
}

/** Fills a sparse matrix, whose rows have a multiple of four entries, with those of a · bᵀ + bias. */
export function sampleProduct(
  starts: usize,
  columns: usize,
  values: usize,
  a: usize,
  b: usize,
  bias: usize,
  rows: usize,
  depth: usize,
): void {
  const line = depth << 2
  for (let row: usize = 0; row < rows; row++, a += line) {
    const end = load<usize>(starts + (row << 2), 4) << 2
    for (let entry = load<usize>(starts + (row << 2)) << 2; entry < end; entry += 16) {
      const at = columns + entry
      const j0 = load<usize>(at),
        j1 = load<usize>(at, 4),
        j2 = load<usize>(at, 8),
        j3 = load<usize>(at, 12)
      const b0 = b + j0 * line,
        b1 = b + j1 * line,
        b2 = b + j2 * line,
        b3 = b + j3 * line
      let c0 = f32x4.splat(0),
        c1 = c0,
        c2 = c0,
        c3 = c0
      for (let k: usize = 0; k < line; k += 16) {
        const x = v128.load(a + k)
        c0 = addProduct(c0, x, v128.load(b0 + k))
        c1 = addProduct(c1, x, v128.load(b1 + k))
        c2 = addProduct(c2, x, v128.load(b2 + k))
        c3 = addProduct(c3, x, v128.load(b3 + k))
      }
      const low = f32x4.add(v128.shuffle<f32>(c0, c1, 0, 4, 1, 5), v128.shuffle<f32>(c0, c1, 2, 6, 3, 7))
      const high = f32x4.add(v128.shuffle<f32>(c2, c3, 0, 4, 1, 5), v128.shuffle<f32>(c2, c3, 2, 6, 3, 7))
      const dots = f32x4.add(
        v128.shuffle<f32>(low, high, 0, 1, 4, 5),
        v128.shuffle<f32>(low, high, 2, 3, 6, 7),
      )
      const biases = f32x4(
        load<f32>(bias + (j0 << 2)),
        load<f32>(bias + (j1 << 2)),
        load<f32>(bias + (j2 << 2)),
        load<f32>(bias + (j3 << 2)),
      )
      v128.store(values + entry, f32x4.add(dots, biases))
    }
  }
}

/** out[column] += value, for each entry. */
export function sumSparseColumns(out: usize, columns: usize, values: usize, entries: usize): void {
  for (let entry: usize = 0; entry < entries << 2; entry += 4) {
    const at = out + (load<usize>(columns + entry) << 2)
    store<f32>(at, load<f32>(at) + load<f32>(values + entry))
  }
}
