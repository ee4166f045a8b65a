// Dense float64 algebra on rows of `stride` bytes. Counts of rows and columns are multiples of 4, so that no loop has a
// tail; compute/matrices.ts pads them. Nothing is fused, so every processor gives the same digits.

/** The first byte that the caller may use. */
export const start: usize = (__heap_base + 63) & ~63

function addPair(at: usize, first: v128, second: v128, sign: v128): void {
  const sums = f64x2.add(f64x2.shuffle(first, second, 0, 2), f64x2.shuffle(first, second, 1, 3))
  v128.store(at, f64x2.add(v128.load(at), f64x2.mul(sums, sign)))
}

/** Adds `sign` times the dot products of two rows at `a` with four at `b` to a 2 × 4 tile. */
function addTile(
  into: usize,
  intoStride: usize,
  a: usize,
  b: usize,
  stride: usize,
  bytes: usize,
  sign: f64,
): void {
  const zero = f64x2.splat(0)
  let s00 = zero,
    s01 = zero,
    s02 = zero,
    s03 = zero,
    s10 = zero,
    s11 = zero,
    s12 = zero,
    s13 = zero
  for (const end = a + bytes; a < end; a += 16, b += 16) {
    const upper = v128.load(a)
    const lower = v128.load(a + stride)
    let other = v128.load(b)
    s00 = f64x2.add(s00, f64x2.mul(upper, other))
    s10 = f64x2.add(s10, f64x2.mul(lower, other))
    other = v128.load(b + stride)
    s01 = f64x2.add(s01, f64x2.mul(upper, other))
    s11 = f64x2.add(s11, f64x2.mul(lower, other))
    other = v128.load(b + 2 * stride)
    s02 = f64x2.add(s02, f64x2.mul(upper, other))
    s12 = f64x2.add(s12, f64x2.mul(lower, other))
    other = v128.load(b + 3 * stride)
    s03 = f64x2.add(s03, f64x2.mul(upper, other))
    s13 = f64x2.add(s13, f64x2.mul(lower, other))
  }
  const signs = f64x2.splat(sign)
  inline.always(addPair(into, s00, s01, signs))
  inline.always(addPair(into + 16, s02, s03, signs))
  inline.always(addPair(into + intoStride, s10, s11, signs))
  inline.always(addPair(into + intoStride + 16, s12, s13, signs))
}

/** Adds A Aᵀ to the lower triangle of `into`, which is `count` square. A has `count` rows of `length`. */
export function addGram(into: usize, a: usize, stride: usize, count: usize, length: usize): void {
  for (let j: usize = 0; j < count; j += 4)
    for (let i = j; i < count; i += 2)
      addTile(into + (i * count + j) * 8, count * 8, a + i * stride, a + j * stride, stride, length * 8, 1)
}

/** Forward substitution of a row's four entries through the first `columns` of the factored 4 × 4 corner. */
function substitute(row: usize, corner: usize, stride: usize, columns: usize): void {
  for (let j: usize = 0; j < columns; j++) {
    const line = corner + j * stride
    let rest = load<f64>(row + j * 8)
    for (let k: usize = 0; k < j; k++) rest -= load<f64>(row + k * 8) * load<f64>(line + k * 8)
    store<f64>(row + j * 8, line === row ? Math.sqrt(max(rest, 1e-14)) : rest / load<f64>(line + j * 8))
  }
}

/**
 * Cholesky's method on the first `order` of `count` rows, which leaves L there and turns the rows below, B, into
 * B L⁻ᵀ. Where B is the identity, its zeros are skipped.
 */
export function factor(a: usize, stride: usize, order: usize, count: usize, isIdentity: bool): void {
  for (let j: usize = 0; j < order; j += 4) {
    const panel = a + j * stride
    const end = isIdentity ? order + j + 4 : count
    for (let i = j; i < end; i += 2) {
      const skipped = isIdentity && i >= order ? min(i - order, j) * 8 : 0
      const row = a + i * stride
      addTile(row + j * 8, stride, row + skipped, panel + skipped, stride, j * 8 - skipped, -1)
    }
    for (let i = j; i < end; i++) substitute(a + i * stride + j * 8, panel + j * 8, stride, min(i - j + 1, 4))
  }
}

export function dot(a: usize, b: usize, bytes: usize): f64 {
  let low = f64x2.splat(0)
  let high = low
  for (const end = a + bytes; a < end; a += 32, b += 32) {
    low = f64x2.add(low, f64x2.mul(v128.load(a), v128.load(b)))
    high = f64x2.add(high, f64x2.mul(v128.load(a, 16), v128.load(b, 16)))
  }
  const sums = f64x2.add(low, high)
  return f64x2.extract_lane(sums, 0) + f64x2.extract_lane(sums, 1)
}

/** Multiplies a vector in place by A Aᵀ. A has `count` rows of `bytes`, and `inner` is room for one. */
export function multiplyByGram(
  vector: usize,
  a: usize,
  stride: usize,
  count: usize,
  bytes: usize,
  inner: usize,
  isUpper: bool,
): void {
  memory.fill(inner, 0, bytes)
  for (let i: usize = 0, row = a; i < count; i++, row += stride) {
    const entry = v128.load64_splat(vector + i * 8)
    for (let at: usize = isUpper ? (i & ~3) * 8 : 0; at < bytes; at += 32) {
      const into = inner + at
      v128.store(into, f64x2.add(v128.load(into), f64x2.mul(entry, v128.load(row + at))))
      v128.store(into, f64x2.add(v128.load(into, 16), f64x2.mul(entry, v128.load(row + at, 16))), 16)
    }
  }
  for (let i: usize = 0, row = a; i < count; i++, row += stride) {
    const skipped: usize = isUpper ? (i & ~3) * 8 : 0
    store<f64>(vector + i * 8, inline.always(dot(inner + skipped, row + skipped, bytes - skipped)))
  }
}
