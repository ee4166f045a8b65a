// The arithmetic of small neural networks, on float32 matrices stored row by row. Arguments of type usize are
// addresses, or sizes in floats. Widths are multiples of four unless a function says otherwise.

/** One fused instruction, a third faster. A processor without it rounds twice, and so trains to other digits. */
function addProduct(total: v128, a: v128, b: v128): v128 {
  return f32x4.relaxed_madd(a, b, total)
}

function sumOfLanes(v: v128): f32 {
  return (
    f32x4.extract_lane(v, 0) +
    f32x4.extract_lane(v, 1) +
    (f32x4.extract_lane(v, 2) + f32x4.extract_lane(v, 3))
  )
}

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

function storePair(out: usize, first: v128, second: v128, least: v128): void {
  v128.store(out, f32x4.pmax(first, least))
  v128.store(out, f32x4.pmax(second, least), 16)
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

function accumulate(at: usize, x: v128, y: v128): void {
  v128.store(at, addProduct(v128.load(at), x, y))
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

/** Takes a gradient back through relu, in place, and adds its column sums to the bias's gradient. */
export function gate(
  gradient: usize,
  activations: usize,
  biasGradient: usize,
  rows: usize,
  width: usize,
): void {
  const zero = f32x4.splat(0)
  const line = width << 2,
    end = rows * line
  for (let column: usize = 0; column < line; column += 16) {
    let total = v128.load(biasGradient + column)
    for (let at = column; at < end; at += line) {
      const passed = v128.and(v128.load(gradient + at), f32x4.gt(v128.load(activations + at), zero))
      v128.store(gradient + at, passed)
      total = f32x4.add(total, passed)
    }
    v128.store(biasGradient + column, total)
  }
}

/** out += scale · a. */
export function addScaled(out: usize, a: usize, count: usize, scale: f32): void {
  const factor = f32x4.splat(scale)
  for (let at: usize = 0; at < count << 2; at += 16) accumulate(out + at, factor, v128.load(a + at))
}

/** Copies the `lines` × 3 cells around each cell of `grid` into `patches`, or, going back, adds them to the grid. */
export function neighbourhoods(
  patches: usize,
  grid: usize,
  height: i32,
  width: i32,
  channels: i32,
  lines: i32,
  back: bool,
): void {
  const cell = channels << 2,
    reach = lines >> 1
  const zero = f32x4.splat(0)
  for (let y = 0; y < height; y++)
    for (let x = 0; x < width; x++)
      for (let line = y - reach; line <= y + reach; line++, patches += 3 * cell) {
        const inside = line >= 0 && line < height
        const first = inside && x > 0 ? 0 : cell
        const end = !inside ? first : x < width - 1 ? 3 * cell : 2 * cell
        const from = grid + (line * width + x - 1) * cell
        if (back) {
          for (let at = first; at < end; at += 16)
            v128.store(from + at, f32x4.add(v128.load(from + at), v128.load(patches + at)))
          continue
        }
        for (let at = 0; at < first; at += 16) v128.store(patches + at, zero)
        for (let at = first; at < end; at += 16) v128.store(patches + at, v128.load(from + at))
        for (let at = end; at < 3 * cell; at += 16) v128.store(patches + at, zero)
      }
}

/** Adds `scale` times each cell of `fine` to the cell of `coarse` that covers it, or the other way round. */
export function exchange(
  fine: usize,
  coarse: usize,
  height: i32,
  width: i32,
  channels: i32,
  halved: bool,
  scale: f32,
  toFine: bool,
): void {
  const cell = channels << 2
  for (let y = 0; y < height; y++)
    for (let x = 0; x < width; x++, fine += cell) {
      const place: i32 = halved ? (y >> 1) * ((width + 1) >> 1) + (x >> 1) : 0
      const cover = coarse + place * cell
      inline.always(addScaled(toFine ? fine : cover, toFine ? cover : fine, channels, scale))
    }
}

/** eˣ for x ≤ 0 as 2ⁿ times a Taylor polynomial. It stops at e⁻⁴⁰, since subnormal numbers are slow. */
function exponential(x: v128): v128 {
  x = f32x4.pmax(x, f32x4.splat(-40))
  // Adding 1.5 · 2²³ leaves the nearest integer in the low bits.
  const shifted = addProduct(f32x4.splat(12582912), x, f32x4.splat(<f32>Math.LOG2E))
  const n = f32x4.sub(shifted, f32x4.splat(12582912))
  const r = addProduct(addProduct(x, n, f32x4.splat(-0.693359375)), n, f32x4.splat(2.1219444e-4))
  let p = addProduct(f32x4.splat(1.0 / 120), r, f32x4.splat(1.0 / 720))
  p = addProduct(f32x4.splat(1.0 / 24), r, p)
  p = addProduct(f32x4.splat(1.0 / 6), r, p)
  p = addProduct(f32x4.splat(0.5), r, p)
  p = addProduct(f32x4.splat(1), r, p)
  p = addProduct(f32x4.splat(1), r, p)
  return f32x4.mul(p, i32x4.shl(i32x4.add(shifted, i32x4.splat(127)), 23))
}

/** The cross-entropy of one row, without the outputs whose target is negative. `gradient` gets `scale` times its own. */
export function crossEntropy(gradient: usize, logits: usize, targets: usize, count: usize, scale: f32): f32 {
  const zero = f32x4.splat(0),
    lowest = f32x4.splat(-Infinity)
  const end = count << 2
  let top = lowest
  for (let at: usize = 0; at < end; at += 16)
    top = f32x4.pmax(
      top,
      v128.bitselect(v128.load(logits + at), lowest, f32x4.ge(v128.load(targets + at), zero)),
    )
  top = f32x4.pmax(top, v128.shuffle<f32>(top, top, 2, 3, 0, 1))
  top = f32x4.pmax(top, v128.shuffle<f32>(top, top, 1, 0, 3, 2))
  let totals = zero,
    fit = zero
  for (let at: usize = 0; at < end; at += 16) {
    const target = v128.load(targets + at)
    const counted = f32x4.ge(target, zero)
    const logit = v128.and(f32x4.sub(v128.load(logits + at), top), counted)
    const share = v128.and(exponential(logit), counted)
    v128.store(gradient + at, share)
    totals = f32x4.add(totals, share)
    fit = addProduct(fit, target, logit)
  }
  const total = sumOfLanes(totals)
  if (total === 0) return 0
  const toShare = f32x4.splat(scale / total),
    toTarget = f32x4.splat(-scale)
  for (let at: usize = 0; at < end; at += 16) {
    const target = f32x4.pmax(v128.load(targets + at), zero)
    v128.store(gradient + at, addProduct(f32x4.mul(v128.load(gradient + at), toShare), target, toTarget))
  }
  return Mathf.log(total) - sumOfLanes(fit)
}

/** The mean squared error of one row, of any width. `gradient` gets `scale` times its own. */
export function squaredError(gradient: usize, outputs: usize, targets: usize, count: usize, scale: f32): f32 {
  let total: f32 = 0
  for (let at: usize = 0; at < count << 2; at += 4) {
    const error = load<f32>(outputs + at) - load<f32>(targets + at)
    store<f32>(gradient + at, (2 * scale * error) / <f32>count)
    total += error * error
  }
  return total / <f32>count
}

/** One AdamW update. It also clears the gradient, and moves `averages` the share `blend` towards the weights. */
export function update(
  weights: usize,
  gradient: usize,
  means: usize,
  squares: usize,
  averages: usize,
  count: usize,
  rate: f32,
  shrink: f32,
  blend: f32,
  beta1: f64,
  beta2: f64,
  epsilon: f32,
): void {
  const toMean = f32x4.splat(<f32>(1 - beta1)),
    toSquare = f32x4.splat(<f32>(1 - beta2))
  const back = f32x4.splat(-rate),
    kept = f32x4.splat(shrink),
    guard = f32x4.splat(epsilon),
    toWeight = f32x4.splat(blend)
  // The moments of a weight whose gradient stays 0 would decay into subnormal numbers, which are slow.
  const tiny = f32x4.splat(1e-30),
    zero = f32x4.splat(0)
  for (let at: usize = 0; at < count << 2; at += 16) {
    const g = v128.load(gradient + at)
    let mean = v128.load(means + at),
      square = v128.load(squares + at)
    mean = addProduct(mean, toMean, f32x4.sub(g, mean))
    mean = v128.andnot(mean, f32x4.lt(f32x4.abs(mean), tiny))
    square = f32x4.pmax(addProduct(square, toSquare, f32x4.sub(f32x4.mul(g, g), square)), tiny)
    const direction = f32x4.div(mean, f32x4.add(f32x4.sqrt(square), guard))
    const weight = addProduct(f32x4.mul(v128.load(weights + at), kept), back, direction)
    const average = v128.load(averages + at)
    v128.store(weights + at, weight)
    v128.store(averages + at, addProduct(average, toWeight, f32x4.sub(weight, average)))
    v128.store(means + at, mean)
    v128.store(squares + at, square)
    v128.store(gradient + at, zero)
  }
}

/** Memory below this holds the tables of the standard library. */
export function firstFreeAddress(): usize {
  return (__heap_base + 63) & ~63
}
