import { createRandom, randomIndex, randomNormal } from '../../src-main/compute/random.ts'
import { range } from '../../src-main/compute/statistics.ts'
import { featureSpecsOf, makeFeatures } from '../../src-main/table/features.ts'
import { exportingLearners } from '../../src-shared/catalog/learners.ts'
import { datasetOf } from '../support/datasets.ts'

export const builtInNames = exportingLearners
export const tasks = ['regression', 'two classes', 'four classes']

const day = 86_400_000

/** A table with a number, a category of 40 levels and a date, all with gaps and all of use, and an idle column. */
export function mixedTable(rows, seed) {
  const random = createRandom(seed)
  const orGap = (draw, gap) => range(rows).map(() => (random() < 0.08 ? gap : draw()))
  const numbers = (name, kind, draw) => ({ kind, name, values: Float64Array.from(orGap(draw, NaN)) })
  const codes = Int32Array.from(orGap(() => randomIndex(random, 40), -1))
  const columns = [
    numbers('size (m²)', 'number', () => 1e7 + randomNormal(random)),
    // The export's own output has this name.
    { kind: 'category', name: 'prediction', codes, levels: range(40).map((level) => `Größe ${level}`) },
    numbers('opened', 'date', () => Math.round((random() * 90_000 - 30_000) * day)),
    numbers('idle', 'number', random),
  ]
  return { rows, columns }
}

export function mixedDataset(table, task) {
  const specs = table.columns.flatMap((column) => featureSpecsOf(column, range(table.rows)))
  const features = makeFeatures(table, specs)
  const [size, kind, , month, weekday] = features.map(({ values }) => values)
  const random = createRandom(99)
  const scores = range(table.rows).map(
    (row) =>
      (Number.isNaN(size[row]) ? 3 : size[row] - 1e7) +
      (Number.isNaN(kind[row]) ? -2 : kind[row] % 3) +
      (month[row] || 0) / 4 +
      (weekday[row] >= 5 ? 1.5 : 0) +
      0.3 * randomNormal(random),
  )
  const target = {
    regression: () => scores.map((score) => 3e5 + 1e5 * score),
    'two classes': () => scores.map((score) => (score > 3 ? 'yes' : 'no')),
    'four classes': () => scores.map((score) => 'abcd'[[1.5, 3, 4.5].filter((cut) => score > cut).length]),
  }[task]()
  const variables = table.columns.map(({ name }) => ({
    name,
    features: range(specs.length).filter((feature) => specs[feature].column === name),
  }))
  return datasetOf({}, target, { features, variables })
}

export const largestDifference = (a, b) =>
  a.length === b.length ? a.reduce((largest, value, i) => Math.max(largest, Math.abs(value - b[i])), 0) : NaN

/** A category `shop` and a number `x`. `targetOf` takes the shop's effect and x, both standard normal, and the stream. */
export function shopDataset(rows, levels, targetOf, seed = 0) {
  const random = createRandom(seed)
  const effects = range(levels).map(() => randomNormal(random))
  const shops = range(rows).map(() => randomIndex(random, levels))
  const x = shops.map(() => randomNormal(random))
  const target = shops.map((shop, row) => targetOf(effects[shop], x[row], random))
  return datasetOf({ shop: shops.map((shop) => `shop ${shop}`), x }, target)
}
