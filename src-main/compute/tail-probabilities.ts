import betainc from '@stdlib/math-base-special-betainc'
import gammainc from '@stdlib/math-base-special-gammainc'

export const chiSquaredTail = (statistic: number, freedom: number): number =>
  gammainc(Math.max(statistic, 0) / 2, freedom / 2, true, true)

/** The F test of a term that saves `saved` of a sum of squares, and leaves `left`. */
export const fTail = (saved: number, freedom: number, left: number, freedomLeft: number): number =>
  saved > 0 && freedom > 0 && freedomLeft > 0
    ? betainc(Math.max(left, 0) / (Math.max(left, 0) + saved), freedomLeft / 2, freedom / 2)
    : 1
