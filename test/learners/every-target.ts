import { randomPoisson } from '../../src-main/compute/random.ts'

/** For each kind of target that has a direction: its setup, and its columns as drawn from one score a row. */
export const targetsByScore = {
  regression: { setup: {}, draw: (score) => ({ y: 3e5 + 1e5 * score }) },
  'two classes': { setup: { positiveClass: 'yes' }, draw: (score) => ({ y: score > 0 ? 'yes' : 'no' }) },
  count: {
    setup: { exposure: 'years' },
    draw: (score, random) => {
      const years = 0.5 + random()
      return { y: randomPoisson(random, years * Math.exp(score / 2)), years }
    },
  },
  amount: { setup: { task: 'amount' }, draw: (score) => ({ y: 1e4 * Math.exp(score / 2) }) },
  ordinal: {
    setup: { task: 'ordinal' },
    draw: (score) => ({ y: [-1, 0, 1].filter((cut) => score > cut).length }),
  },
  survival: {
    setup: { event: 'ended' },
    draw: (score, random) => ({ y: -Math.log(random()) / Math.exp(score), ended: Number(random() < 0.8) }),
  },
  several: {
    setup: { otherTargets: ['flag'] },
    draw: (score, random) => ({ y: score, flag: score + 4 * random() > 2 ? 'yes' : 'no' }),
  },
}

/** Rows as objects, to an object of columns. */
export const columnsOfRows = (rows) =>
  Object.fromEntries(Object.keys(rows[0]).map((name) => [name, rows.map((row) => row[name])]))
