// The exponential and the logarithm of two numbers at a time.

// Constants are read from memory, since V8 would build each anew in every round of a loop.
export const one = memory.data<f64>([1])
const exponentBounds = memory.data<f64>([-700, 700])
const log2e = memory.data<f64>([Math.LOG2E])
/** ln 2, in two parts of which the first has few enough digits to be multiplied exactly. */
const ln2 = memory.data<f64>([6.9314718036912381649e-1, 1.90821492927058770002e-10])
/** Added to this, a small whole number fills the lowest bits. */
const shift = memory.data<f64>([6755399441055744])
const rootOfHalf = memory.data<f64>([Math.SQRT1_2])
const padeEven = memory.data<f64>([1, 5.0 / 44, 1.0 / 792, 1.0 / 665280])
const padeOdd = memory.data<f64>([1.0 / 2, 1.0 / 66, 1.0 / 15840])
// prettier-ignore
const atanhSeries = memory.data<f64>([2, 2.0 / 3, 2.0 / 5, 2.0 / 7, 2.0 / 9, 2.0 / 11, 2.0 / 13, 2.0 / 15, 2.0 / 17])

function both(constant: usize): v128 {
  return v128.load64_splat(constant)
}

/** c₀ + c₁ x + c₂ x² */
function quadratic(c: usize, x: v128): v128 {
  return f64x2.add(both(c), f64x2.mul(x, f64x2.add(both(c + 8), f64x2.mul(x, both(c + 16)))))
}

/** eˣ as 2ⁿ times Padé's (6, 6) approximant of the remainder. */
function exponential(x: v128): v128 {
  const bounded = f64x2.pmin(f64x2.pmax(x, both(exponentBounds)), both(exponentBounds + 8))
  const bits = f64x2.add(f64x2.mul(bounded, both(log2e)), both(shift))
  const twos = f64x2.sub(bits, both(shift))
  const rest = f64x2.sub(f64x2.sub(bounded, f64x2.mul(twos, both(ln2))), f64x2.mul(twos, both(ln2 + 8)))
  const square = f64x2.mul(rest, rest)
  const even = f64x2.add(both(padeEven), f64x2.mul(square, inline.always(quadratic(padeEven + 8, square))))
  const odd = f64x2.mul(rest, inline.always(quadratic(padeOdd, square)))
  return i64x2.add(f64x2.div(f64x2.add(even, odd), f64x2.sub(even, odd)), i64x2.shl(bits, 52))
}

/** ln x for x ≥ 1, as n ln 2 plus the series of 2 atanh((m − 1) / (m + 1)), where x = 2ⁿ m. */
function logarithm(x: v128): v128 {
  const bits = i64x2.shr_u(i64x2.sub(x, both(rootOfHalf)), 52)
  const twos = f64x2.sub(i64x2.add(bits, both(shift)), both(shift))
  const rest = i64x2.sub(x, i64x2.shl(bits, 52))
  const ratio = f64x2.div(f64x2.sub(rest, both(one)), f64x2.add(rest, both(one)))
  const square = f64x2.mul(ratio, ratio)
  const sixth = f64x2.mul(square, f64x2.mul(square, square))
  let series = f64x2.mul(sixth, inline.always(quadratic(atanhSeries + 48, square)))
  series = f64x2.mul(sixth, f64x2.add(series, inline.always(quadratic(atanhSeries + 24, square))))
  series = f64x2.add(series, inline.always(quadratic(atanhSeries, square)))
  return f64x2.add(f64x2.mul(twos, f64x2.add(both(ln2), both(ln2 + 8))), f64x2.mul(ratio, series))
}

export { both, exponential, logarithm }
