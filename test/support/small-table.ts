import { createRandom, randomNormal } from '../../src-main/compute/random.ts'
import { range } from '../../src-main/compute/statistics.ts'
import { csvFile } from './scratch.ts'

/** A CSV file in which `y` needs the first two of the named columns, and the others are noise. */
export function smallTable(names = ['a', 'b', 'noise', 'static'], rows = 200) {
  const random = createRandom(7)
  const draw = () => range(rows).map(() => Number(randomNormal(random).toFixed(3)))
  const [error, ...columns] = [draw(), ...names.map(draw)]
  const y = range(rows).map((row) => (2 * columns[0][row] + columns[1][row] + 0.2 * error[row]).toFixed(3))
  return csvFile({ ...Object.fromEntries(names.map((name, index) => [name, columns[index]])), y })
}
