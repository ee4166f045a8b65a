import {
  createRandom,
  deriveSeed,
  randomIndex,
  randomNormal,
  randomPoisson,
  shuffle,
  type Random,
} from '../../src-main/compute/random.ts'
import { indexOfLargest, range, sigmoid } from '../../src-main/compute/statistics.ts'
import type { Setup } from '../../src-shared/setup.ts'

type Cell = number | string | null

/** A table whose right selection is known. */
interface Shape {
  rows: number
  /** The right answer holds exactly one column of each list, and nothing else. */
  truth: string[][]
  /** One row: x0, x1, …, the target, and any columns that are part of the outcome. */
  draw(random: Random): [Cell[], Cell, Record<string, Cell>?]
  setup?: Partial<Setup>
}

const uniforms = (random: Random, count: number) => range(count).map(() => random())
const normals = (random: Random, count: number) => range(count).map(() => randomNormal(random))
const each = (...columns: number[]) => columns.map((column) => [`x${column}`])

export const shapes = {
  /** Friedman's first function, with an XOR pair and a near copy. */
  friedman: {
    rows: 1500,
    truth: [...each(0, 1, 2, 4, 5, 6), ['x3', 'x7']],
    draw(random) {
      const x = uniforms(random, 20)
      x[5] = Math.round(x[5])
      x[6] = Math.round(x[6])
      x[7] = x[3] + 0.01 * randomNormal(random)
      const smooth = 10 * Math.sin(Math.PI * x[0] * x[1]) + 20 * (x[2] - 0.5) ** 2 + 10 * x[3] + 5 * x[4]
      return [x, smooth + 4 * (x[5] ^ x[6]) + randomNormal(random)]
    },
  },
  /** Two unbalanced classes, with a product, a V and an exact copy in other units. */
  classes: {
    rows: 2500,
    truth: [...each(0, 1, 3), ['x2', 'x4']],
    draw(random) {
      const x = normals(random, 16)
      x[4] = 32 + 1.8 * x[2]
      const logit = 2 * x[0] * x[1] + 1.5 * x[2] + 2 * Math.abs(x[3]) - 3
      return [x, random() < sigmoid(logit) ? 'yes' : 'no']
    },
  },
  /** Three classes from categories, one of them also recoded, among idle categories with up to 40 levels. */
  categories: {
    rows: 2000,
    truth: [['x0', 'x4'], ...each(1, 2, 3)],
    draw(random) {
      const codes = [6, 3, 12, 1, 1, 2, 4, 8, 20, 40].map((levels) => randomIndex(random, levels))
      const numbers = normals(random, 4)
      const utility = range(3).map(
        (k) =>
          2.5 * Number((codes[0] + codes[1]) % 3 === k) +
          1.8 * Number(codes[2] % 4 === k) +
          (k - 1) * numbers[0] -
          Math.log(-Math.log(random())),
      )
      const cells: Cell[] = codes.map((code) => `level ${code}`)
      cells[3] = numbers[0]
      cells[4] = 'fcadbe'[codes[0]]
      return [[...cells, ...numbers.slice(1)], 'ABC'[indexOfLargest(utility)]]
    },
  },
  /** Five blocks of four columns that correlate at 0.85. One column of each of four blocks acts. */
  blocks: {
    rows: 1200,
    truth: each(0, 4, 8, 12),
    draw(random) {
      const x = normals(random, 5).flatMap((shared) =>
        normals(random, 4).map((own) => Math.sqrt(0.85) * shared + Math.sqrt(0.15) * own),
      )
      return [x, 2 * x[0] + 2 * Math.sin(2 * x[4]) + x[8] * x[12] + x[12] + randomNormal(random)]
    },
  },
  /** Effects that fall to 2% of the variance, with a fifth of every column missing. */
  fading: {
    rows: 3000,
    truth: each(0, 1, 2, 3, 4),
    draw(random) {
      const x = normals(random, 14)
      const y = 2 * x[0] + 1.4 * x[1] + x[2] + 0.7 * x[3] + 0.5 * x[4] + 1.5 * randomNormal(random)
      return [x.map((value) => (random() < 0.2 ? null : value)), y]
    },
  },
  /** A pure interaction among 200 columns, which has no total index until it is found. */
  'hidden-xor': {
    rows: 800,
    truth: each(0, 1, 2),
    draw(random) {
      const x = normals(random, 200)
      return [x, Math.sign(x[0] * x[1]) + x[2] + 0.7 * randomNormal(random)]
    },
  },
  /** Overdispersed counts. The exposure is uneven and follows x4, which has no effect on the rate. */
  counts: {
    rows: 2000,
    truth: each(0, 1, 2, 3),
    setup: { exposure: 'years' },
    draw(random) {
      const x = normals(random, 12)
      const years = 2 * sigmoid(1.5 * x[4] + randomNormal(random))
      const logRate = 0.5 * x[0] + 0.6 * Math.abs(x[1]) + 0.7 * Number(x[2] > 0) - 0.3 * x[3] - 1
      return [x, randomPoisson(random, years * Math.exp(logRate + 0.3 * randomNormal(random))), { years }]
    },
  },
  /** exp(3z), whose largest row or two hold nearly all of its variance. */
  amounts: {
    rows: 1000,
    truth: each(0, 1, 2),
    draw(random) {
      const x = normals(random, 12)
      return [x, Math.exp(3 * (0.7 * x[0] + 0.5 * x[1] + 0.4 * x[2] + 0.3 * randomNormal(random)))]
    },
  },
  /** Five uneven grades in words, cut from a hidden score with a V in it. */
  grades: {
    rows: 1500,
    truth: each(0, 1, 2, 3),
    draw(random) {
      const x = normals(random, 12)
      const score = 1.2 * x[0] + 1.4 * Math.abs(x[1]) + 1.2 * Number(x[2] > 0) - 0.6 * x[3]
      const hidden = score + Math.log(1 / random() - 1)
      const grade = [-1.5, 0.5, 2, 4.5].filter((cut) => hidden > cut).length
      return [x, ['very low', 'low', 'medium', 'high', 'very high'][grade]]
    },
  },
  /** Weibull times in whole days, so with ties. Censoring follows x0 and also x4, which has no effect on the hazard. */
  survival: {
    rows: 1500,
    truth: each(0, 1, 2, 3),
    setup: { event: 'event' },
    draw(random) {
      const x = normals(random, 12)
      const wait = (logRate: number) => -Math.log(1 - random()) / Math.exp(logRate)
      const logHazard = 0.7 * x[0] + 0.8 * Math.abs(x[1]) + 0.8 * Number(x[2] > 0) - 0.4 * x[3] - 1
      const [failure, censoring] = [wait(logHazard) ** (1 / 1.5), wait(x[4] + 0.4 * x[0] - 0.7)]
      return [x, Math.ceil(100 * Math.min(failure, censoring)), { event: Number(failure <= censoring) }]
    },
  },
  /** Two numbers on far-apart scales and two classes. They share x0, and each has columns of its own. */
  several: {
    rows: 1000,
    truth: each(0, 1, 2, 3, 4),
    setup: { otherTargets: ['small', 'flag'] },
    draw(random) {
      const x = normals(random, 12)
      const small = (Math.sin(2 * x[2]) + 0.5 * x[0] + 0.7 * randomNormal(random)) / 1000
      const flag = random() < sigmoid(1.5 * x[3] + x[4]) ? 'yes' : 'no'
      return [x, 1000 * (x[0] + 0.7 * x[1] + randomNormal(random)), { small, flag }]
    },
  },
} satisfies Record<string, Shape>

export type ShapeName = keyof typeof shapes

/** The columns by name, with the target `y`. Each draw has its own order of columns. */
export function plantedTable(name: ShapeName, draw: number): Record<string, Cell[]> {
  const shape: Shape = shapes[name]
  const random = createRandom(deriveSeed(draw, 'planted', name))
  const rows = range(shape.rows).map(() => shape.draw(random))
  const order = shuffle(range(rows[0][0].length), random)
  const columns = order.map((column) => [`x${column}`, rows.map(([cells]) => cells[column])] as const)
  const parts = Object.keys(rows[0][2] ?? {}).map(
    (part) => [part, rows.map((row) => row[2]?.[part] ?? null)] as const,
  )
  return { ...Object.fromEntries([...columns, ...parts]), y: rows.map(([, y]) => y) }
}

export function plantedSetup(name: ShapeName): Partial<Setup> {
  const shape: Shape = shapes[name]
  return { target: 'y', ...shape.setup }
}

export function mistakesIn(name: ShapeName, kept: string[]): { missed: string[]; extra: string[] } {
  const { truth } = shapes[name]
  const needed = truth.map((choices) => kept.find((column) => choices.includes(column)))
  return {
    missed: truth.filter((_, place) => needed[place] === undefined).map(([first]) => first),
    extra: kept.filter((column) => !needed.includes(column)),
  }
}
