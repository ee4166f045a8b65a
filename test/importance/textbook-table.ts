import { createRandom } from '../../src-main/compute/random.ts'
import { range } from '../../src-main/compute/statistics.ts'
import { normalColumns } from './support.ts'

/** Faint effects of a number, of its suppressor, of a category and of a number with gaps, on three kinds of target. */
export function textbookTable() {
  const rows = 600
  const [a, blur, whole, noise] = range(4).map(normalColumns(rows, 3))
  const random = createRandom(4)
  const kind = a.map(() => 'pqrs'[Math.floor(4 * random() ** 2)])
  const number = noise.map(
    (value, row) => value - 0.4 * blur[row] + 0.3 * (kind[row] === 'q') + 0.1 * whole[row],
  )
  return {
    columns: {
      a,
      echo: a.map((value, row) => value + 0.2 * blur[row]),
      kind,
      gappy: whole.map((value) => (random() < 0.2 ? NaN : value)),
    },
    targets: {
      number,
      two: number.map((value) => (value > 0.8 ? 'yes' : 'no')),
      three: number.map((value) => (value > 0.8 ? 'high' : value > -0.3 ? 'middle' : 'low')),
    },
    weights: Float64Array.from(a, () => 0.5 + random()),
  }
}
