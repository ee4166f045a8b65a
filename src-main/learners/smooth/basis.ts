import { range } from '../../compute/statistics.ts'
import { positionAmong, type Term } from './terms.ts'

/**
 * How a feature enters a smooth model. Every value has a position among a few nodes (knots or levels, and then the
 * gap), and each column of the design is a straight line between its heights at the nodes.
 */
export interface Basis {
  nodes: number
  /** Each has a height for every node, and one to spare. The bends come last. */
  columns: number[][]
  bends: number
  positionsOf(values: Float64Array): Float64Array
  /** `heightsAt` gives the fitted part of each score at a node. */
  termOf(heightsAt: (node: number) => number[]): Term
}

/** A basis, with the positions of the values that it was made from. */
interface Placed {
  basis: Basis
  positions: Float64Array
}

const indicator = (node: number, nodes: number) => range(nodes + 1).map((other) => Number(other === node))

/** One column for each of `levels`, and one for gaps if there are any. */
export function levelBasis(levels: number[], values: Float64Array): Placed {
  const gap = levels.length
  const nodes = new Uint8Array(Math.max(0, ...levels) + 1).fill(gap)
  levels.forEach((level, node) => (nodes[level] = node))
  const positions = positionsOfLevels(nodes, gap, values)
  const basis: Basis = {
    nodes: gap + 1,
    columns: range(gap + Number(positions.includes(gap))).map((node) => indicator(node, gap + 1)),
    bends: 0,
    positionsOf: (given) => positionsOfLevels(nodes, gap, given),
    termOf: (heightsAt) => ({
      levels: levels.map((level, node) => ({ level, effects: heightsAt(node) })),
      gap: heightsAt(gap),
    }),
  }
  return { basis, positions }
}

function positionsOfLevels(nodes: Uint8Array, gap: number, values: Float64Array): Float64Array {
  const positions = new Float64Array(values.length)
  for (let row = 0; row < values.length; row++)
    positions[row] = values[row] >= 0 && values[row] < nodes.length ? nodes[values[row] | 0] : gap
  return positions
}

/** The ends, and quantiles of the values between them: a column that is mostly 0 still bends where it is not. */
function knotsOf(present: Float64Array, bends: number): number[] {
  let [least, most] = [present[0], present[0]]
  for (let i = 1; i < present.length; i++) {
    if (present[i] < least) least = present[i]
    if (present[i] > most) most = present[i]
  }
  const inner = bends > 0 ? valuesBetween(present, least, most).sort() : []
  const quantiles = range(inner.length > 0 ? bends : 0).map(
    (bend) => inner[Math.floor(((bend + 1) * inner.length) / (bends + 1))],
  )
  return [...new Set([least, ...quantiles, most])]
}

function valuesBetween(values: Float64Array, low: number, high: number): Float64Array {
  const between = new Float64Array(values.length)
  let count = 0
  for (let i = 0; i < values.length; i++)
    if (values[i] > low && values[i] < high) between[count++] = values[i]
  return between.subarray(0, count)
}

/** The gap is the node after the knots. */
function positionsAmong(knots: number[], values: Float64Array): Float64Array {
  const positions = new Float64Array(values.length)
  for (let row = 0; row < values.length; row++)
    positions[row] = Number.isNaN(values[row]) ? knots.length : positionAmong(knots, values[row])
  return positions
}

/** As a share of a column's range. Standardising a nearly constant column would free its few odd rows from the penalty. */
const leastSpread = 0.125

/** The weighted mean, over the rows that have a value, of the product of two broken lines. */
function innerProduct(positions: Float64Array, weights: Float64Array, knots: number) {
  const [own, shared] = [new Float64Array(knots + 1), new Float64Array(knots + 1)]
  let total = 0
  for (let row = 0; row < positions.length; row++) {
    const node = positions[row] | 0
    if (node === knots) continue
    const part = positions[row] - node
    own[node] += weights[row] * (1 - part) * (1 - part)
    own[node + 1] += weights[row] * part * part
    shared[node] += weights[row] * part * (1 - part)
    total += weights[row]
  }
  return (a: number[], b: number[]): number => {
    let product = 0
    for (let node = 0; node < knots; node++)
      product +=
        own[node] * a[node] * b[node] + shared[node] * (a[node] * b[node + 1] + a[node + 1] * b[node])
    return product / total
  }
}

/**
 * A standardised slope, an effect for gaps, and up to `bends` hinges, each standardised after the straight line is taken
 * out of it. With bends the curve is level beyond the rows that it has seen.
 */
export function numberBasis(values: Float64Array, weights: Float64Array, bends: number): Placed {
  const present = valuesBetween(values, -Infinity, Infinity)
  const knots = present.length > 0 ? knotsOf(present, bends) : [0]
  const gap = knots.length
  const positions = positionsAmong(knots, values)
  const product = innerProduct(positions, weights, gap)
  const span = knots[gap - 1] - knots[0]
  const lineThrough = (height: (knot: number) => number) => [...knots.map(height), 0, 0]
  function standardised(line: number[], ...takenOut: number[][]): number[] {
    for (const other of takenOut) {
      const share = product(line, other) / product(other, other)
      line = line.map((height, node) => height - share * other[node])
    }
    const reach = Math.max(...line) - Math.min(...line)
    const spread = Math.max(Math.sqrt(product(line, line)), leastSpread * reach)
    return line.map((height) => height / spread)
  }
  const hinge = (at: number) => lineThrough((knot) => Math.max(knot - at, 0) / span)
  const level = lineThrough(() => 1)
  const slope = gap > 1 ? [standardised(hinge(knots[0]), level)] : []
  const hinges = knots.slice(1, -1).map((knot) => standardised(hinge(knot), level, ...slope))
  const hasGaps = present.length > 0 && present.length < values.length
  const centre = gap > 1 ? knots[0] + span * product(hinge(knots[0]), level) : 0
  const basis: Basis = {
    nodes: gap + 1,
    columns: [...slope, ...(hasGaps ? [indicator(gap, gap + 1)] : []), ...hinges],
    bends: hinges.length,
    positionsOf: (given) => positionsAmong(knots, given),
    termOf(heightsAt) {
      if (bends > 0 && gap > 1) return { knots, heights: range(gap).map(heightsAt), gap: heightsAt(gap) }
      const slopes = heightsAt(gap - 1).map((height, k) => (height - heightsAt(0)[k]) / (span || 1))
      // A trend may go on, but one wild cell must not decide a prediction.
      return { centre, slopes, gap: heightsAt(gap), limits: [knots[0] - span, knots[gap - 1] + span] }
    },
  }
  return { basis, positions }
}
