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

function storePair(out: usize, first: v128, second: v128, least: v128): void {
  v128.store(out, f32x4.pmax(first, least))
  v128.store(out, f32x4.pmax(second, least), 16)
}

function accumulate(at: usize, x: v128, y: v128): void {
  v128.store(at, addProduct(v128.load(at), x, y))
}

// Exported apart, or the compiler warns that vectors cannot cross into JavaScript, which these never do.
export { accumulate, addProduct, storePair, sumOfLanes }
