// What `scan` of split.ts finds for a number, from running sums and four cuts at a time.
import { gumbelsFrom } from './noise'

let wholeWeight = 0
let wholeTotal = 0
let ridge: f32 = 0
let tooLight = 0
/** The last bin on the left of the cut that `drawCut` chose. */
export let drawnCut = 0

export function setCutRules(whole: i64, addedWeight: f32, minWeight: i32): void {
  wholeWeight = <i32>whole
  wholeTotal = <i32>(whole >> 32)
  ridge = addedWeight
  tooLight = minWeight - 1
}

/**
 * Four cuts' merits, or 0 where a side is too light or the step between them goes against `direction`. `taken` is moved
 * from the left of each to its right.
 */
function meritsAt(
  at: usize,
  taken: v128,
  weight: v128,
  total: v128,
  added: v128,
  least: v128,
  direction: i32,
): v128 {
  const low = i64x2.sub(v128.load(at), taken)
  const high = i64x2.sub(v128.load(at, 16), taken)
  const weights = i32x4.shuffle(low, high, 0, 2, 4, 6)
  const totals = i32x4.shuffle(low, high, 1, 3, 5, 7)
  const otherWeights = i32x4.sub(weight, weights)
  const left = f32x4.convert_i32x4_s(totals)
  const right = f32x4.convert_i32x4_s(i32x4.sub(total, totals))
  const leftWeight = f32x4.add(f32x4.convert_i32x4_s(weights), added)
  const rightWeight = f32x4.add(f32x4.convert_i32x4_s(otherWeights), added)
  const merits = f32x4.div(
    f32x4.add(f32x4.mul(f32x4.mul(left, left), rightWeight), f32x4.mul(f32x4.mul(right, right), leftWeight)),
    f32x4.mul(leftWeight, rightWeight),
  )
  const allowed = v128.and(merits, i32x4.gt_s(i32x4.min_s(weights, otherWeights), least))
  if (direction === 0) return allowed
  const rises = f32x4.gt(f32x4.mul(right, leftWeight), f32x4.mul(left, rightWeight))
  return direction > 0 ? v128.and(allowed, rises) : v128.andnot(allowed, rises)
}

/** Floats that are not negative are ordered as their bits are. */
function largestLane(lanes: v128): i32 {
  const pairs = i32x4.max_s(lanes, i32x4.shuffle(lanes, lanes, 2, 3, 0, 1))
  return max(i32x4.extract_lane(pairs, 0), i32x4.extract_lane(pairs, 1))
}

/** The largest merit among the cuts from `first` to `last` of a histogram, or 0 if none is allowed. */
export function bestMerit(first: usize, last: usize, moved: i64, direction: i32): f32 {
  const taken = i64x2.splat(moved)
  const weight = i32x4.splat(wholeWeight)
  const total = i32x4.splat(wholeTotal)
  const added = f32x4.splat(ridge)
  const least = i32x4.splat(tooLight)
  let best = i32x4.splat(0)
  for (let at = first; at < last; at += 32)
    best = i32x4.max_s(best, inline.always(meritsAt(at, taken, weight, total, added, least, direction)))
  return reinterpret<f32>(largestLane(best))
}

/** Draws a cut in proportion to exp(merit / heat), and returns its merit plus its noise. */
export function drawCut(first: usize, last: usize, moved: i64, direction: i32, heat: f32, seed: u32): f32 {
  const taken = i64x2.splat(moved)
  const weight = i32x4.splat(wholeWeight)
  const total = i32x4.splat(wholeTotal)
  const added = f32x4.splat(ridge)
  const least = i32x4.splat(tooLight)
  const heats = f32x4.splat(heat)
  const zero = i32x4.splat(0)
  let best = zero
  let bestCuts = zero
  let cuts = i32x4(0, 1, 2, 3)
  for (let at = first, noise = gumbelsFrom(seed); at < last; at += 32, noise += 16) {
    const merits = inline.always(meritsAt(at, taken, weight, total, added, least, direction))
    const drawn = v128.and(f32x4.add(merits, f32x4.mul(heats, v128.load(noise))), i32x4.gt_s(merits, zero))
    bestCuts = i32x4.max_s(bestCuts, v128.and(cuts, i32x4.gt_s(drawn, best)))
    best = i32x4.max_s(best, drawn)
    cuts = i32x4.add(cuts, i32x4.splat(4))
  }
  const largest = largestLane(best)
  drawnCut = largestLane(v128.and(bestCuts, i32x4.eq(best, i32x4.splat(largest))))
  return reinterpret<f32>(largest)
}
