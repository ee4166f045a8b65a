// The test error of a ridge regression on every subset. Each variable in turn is left out, or regressed out of the target
// and of the variables still to be decided, on the training rows and by the same slopes on the test rows. So the
// matrices shrink towards the leaves, where the error is their first entry.
import { range } from '../../compute/statistics.ts'
import type { Moments } from '../../learners/learner.ts'

/** The training and the test entry side by side, for the lower triangle of so many columns. */
const lengthOf = (columns: number) => columns * (columns + 1)

function packed({ training, tested }: Moments, columns: number[]): Float64Array {
  const entries = new Float64Array(lengthOf(columns.length))
  for (let i = 0, at = 0; i < columns.length; i++)
    for (let j = 0; j <= i; j++) {
      entries[at++] = training.values[columns[i] * training.columns + columns[j]]
      entries[at++] = tested.values[columns[i] * tested.columns + columns[j]]
    }
  return entries
}

/** Takes `column` out of those before it. `from` and `into` may be one array, and `room` holds a line. */
function regressOut(from: Float64Array, into: Float64Array, column: number, room: Float64Array): void {
  const line = lengthOf(column)
  const [perPivot, halfTested] = [1 / from[line + 2 * column], from[line + 2 * column + 1] / 2]
  for (let i = 0, at = 0; i < 2 * column; i += 2) {
    const product = from[line + i]
    const slope = (room[i] = product * perPivot)
    const tested = (room[i + 1] = from[line + i + 1] - slope * halfTested)
    for (let j = 0; j <= i; j += 2, at += 2) {
      into[at] = from[at] - product * room[j]
      into[at + 1] = from[at + 1] - slope * room[j + 1] - tested * room[j]
    }
  }
}

export interface Branch {
  /** Whether each of the widest variables, which are decided first, is in. */
  decided: boolean[]
  /** By a subset's size: the factor on its error for the variables in it, and for the others. */
  inside: number[]
  outside: number[]
}

/** For each variable, the errors of a branch's subsets, summed with their factors. */
export function sumErrors(moments: Moments, { decided, inside, outside }: Branch): Float64Array {
  const { columns } = moments
  const count = columns.length
  const widest = range(count).sort((a, b) => columns[b].length - columns[a].length)
  const order = [0, ...widest.toReversed().flatMap((variable) => columns[variable]), 1]
  const ends = [order.length - 1]
  for (const variable of widest) ends.push(ends[ends.length - 1] - columns[variable].length)
  const scratch = widest.map((_, depth) => new Float64Array(lengthOf(ends[depth])))
  const room = new Float64Array(2 * order.length)

  const sums = new Float64Array(count)
  let forEveryone = 0
  function visit(depth: number, size: number, matrix: Float64Array): number {
    if (depth === count) {
      forEveryone += outside[size] * matrix[1]
      return (inside[size] - outside[size]) * matrix[1]
    }
    const isOpen = depth >= decided.length
    let withVariable = 0
    if (isOpen || decided[depth]) {
      let joined = matrix
      for (let column = ends[depth] - 1; column >= ends[depth + 1]; column--) {
        regressOut(joined, scratch[depth], column, room)
        joined = scratch[depth]
      }
      sums[widest[depth]] += withVariable = visit(depth + 1, size + 1, joined)
    }
    return withVariable + (isOpen || !decided[depth] ? visit(depth + 1, size, matrix) : 0)
  }
  const centred = packed(moments, order)
  regressOut(centred, centred, order.length - 1, room)
  visit(0, 0, centred)
  return sums.map((own) => own + forEveryone)
}
