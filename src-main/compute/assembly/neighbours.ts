// Nearest neighbours of one query row under many subsets of columns. Every array has `stride` bytes of f32, a multiple
// of 128, so that the loops need no tail. importance/estimators/neighbour-sweep.ts lays out the memory.

const lane: usize = 16
const chunk: usize = 128

/** into (+)= min((column − column[query])², cap) */
export function addSquares(
  into: usize,
  column: usize,
  stride: usize,
  query: usize,
  cap: f32,
  first: bool,
): void {
  const centre = v128.load_splat<f32>(column + query * 4)
  const most = f32x4.splat(cap)
  for (let at: usize = 0; at < stride; at += lane) {
    const gap = f32x4.sub(v128.load(column + at), centre)
    const square = f32x4.pmin(f32x4.mul(gap, gap), most)
    v128.store(into + at, first ? square : f32x4.add(square, v128.load(into + at)))
  }
}

/** A row of the query's unit, or of another side, starts infinitely far away, and any other at 0. */
export function startDistances(into: usize, units: usize, sides: usize, stride: usize, query: usize): void {
  const unit = v128.load_splat<i32>(units + query * 4)
  const side = v128.load_splat<i32>(sides + query * 4)
  const far = f32x4.splat(Infinity)
  for (let at: usize = 0; at < stride; at += lane) {
    const barred = v128.or(i32x4.eq(v128.load(units + at), unit), i32x4.ne(v128.load(sides + at), side))
    v128.store(into + at, v128.and(barred, far))
  }
}

function extendPair(into: usize, from: usize, add: usize, offset: usize): v128 {
  const first = f32x4.add(v128.load(from + offset), v128.load(add + offset))
  const second = f32x4.add(v128.load(from + offset, 16), v128.load(add + offset, 16))
  v128.store(into + offset, first)
  v128.store(into + offset, second, 16)
  // Distances are never negative, so they order as integers, whose minimum is the quicker instruction.
  return i32x4.min_s(first, second)
}

/** into = from + add. Keeps each chunk's least distances in `minima`, and returns the least of all in every lane. */
function extend(into: usize, from: usize, add: usize, stride: usize, minima: usize): v128 {
  let least = f32x4.splat(Infinity)
  for (let at: usize = 0; at < stride; at += chunk) {
    const ofChunk = i32x4.min_s(
      i32x4.min_s(
        inline.always(extendPair(into, from, add, at)),
        inline.always(extendPair(into, from, add, at + 32)),
      ),
      i32x4.min_s(
        inline.always(extendPair(into, from, add, at + 64)),
        inline.always(extendPair(into, from, add, at + 96)),
      ),
    )
    v128.store(minima + (at >> 3), ofChunk)
    least = i32x4.min_s(least, ofChunk)
  }
  least = i32x4.min_s(least, v128.shuffle<i32>(least, least, 2, 3, 0, 1))
  return i32x4.min_s(least, v128.shuffle<i32>(least, least, 1, 0, 3, 2))
}

function sumOfLanes(values: v128): f32 {
  const pairs = f32x4.add(values, v128.shuffle<f32>(values, values, 2, 3, 0, 1))
  return f32x4.extract_lane(pairs, 0) + f32x4.extract_lane(pairs, 1)
}

/**
 * The squared error of the mean target of the t rows that tie for nearest, times t / (t + 1), which takes out that
 * mean's own noise. `targets` holds `outputs` columns.
 */
function lossAtNearest(
  distances: usize,
  least: v128,
  stride: usize,
  minima: usize,
  targets: usize,
  outputs: usize,
  query: usize,
): f64 {
  const one = f32x4.splat(1)
  let from: usize = 0
  let until = stride
  let loss: f64 = 0
  for (let target = targets; target < targets + outputs * stride; target += stride) {
    let total = f32x4.splat(0)
    let ties = f32x4.splat(0)
    let first = stride
    let last: usize = 0
    for (let start = from; start < until; start += chunk) {
      if (!v128.any_true(i32x4.eq(v128.load(minima + (start >> 3)), least))) continue
      first = min(first, start)
      last = start
      for (let at = start; at < start + chunk; at += lane) {
        const nearest = i32x4.eq(v128.load(distances + at), least)
        total = f32x4.add(total, v128.and(nearest, v128.load(target + at)))
        ties = f32x4.add(ties, v128.and(nearest, one))
      }
    }
    from = first
    until = last + chunk
    const count = <f64>sumOfLanes(ties)
    const gap = <f64>load<f32>(target + query * 4) * count - <f64>sumOfLanes(total)
    loss += (gap * gap) / (count * (count + 1))
  }
  return loss
}

/**
 * A step is four addresses: distances to write, distances to extend, a variable's squares, and the f64 block sums of the
 * subset that the step completes, or 0.
 */
export function walk(
  steps: usize,
  count: usize,
  stride: usize,
  minima: usize,
  targets: usize,
  outputs: usize,
  query: usize,
  block: usize,
  weight: f64,
): void {
  for (let step = steps; step < steps + count * 16; step += 16) {
    const into = load<usize>(step)
    const least = extend(into, load<usize>(step, 4), load<usize>(step, 8), stride, minima)
    const sums = load<usize>(step, 12)
    if (sums === 0) continue
    const loss = lossAtNearest(into, least, stride, minima, targets, outputs, query)
    store<f64>(sums + block * 8, load<f64>(sums + block * 8) + weight * loss)
  }
}
