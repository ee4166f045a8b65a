import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { pearson, ranksOf, spearman } from '../../src-main/compute/correlation.ts'
import { createRandom, randomIndex, randomNormal } from '../../src-main/compute/random.ts'
import { indexOfLargest, mean, range } from '../../src-main/compute/statistics.ts'
import { summarise, votesOn } from '../../src-main/cxplain/attribution.ts'
import { explainModel } from '../../src-main/cxplain/explain.ts'
import { bestConstant, divergence } from '../../src-main/cxplain/fidelity.ts'
import { imageSubject, tableSubject, textSubject } from '../../src-main/cxplain/subjects.ts'
import { bootstrapMembers } from '../../src-main/cxplain/training.ts'
import { datasetOf } from '../support/datasets.ts'
import { createRun } from '../support/run.ts'
import { eachColumn, everyRowOf, measurementOf, modelOf, tableOf } from './fixtures.ts'

/** The labels are the model's own predictions unless others are given. */
async function explain(table, subject, model, ensemble, labels) {
  labels ??= [...(await model.predict(table)).values]
  const ablation = measurementOf(table, subject, model, labels)
  const data = datasetOf({}, labels)
  return explainModel({ subject, ablation, data, ensemble, mostRows: null, level: 0.9, seed: 0 }, createRun())
}

async function attributions(explainer, table) {
  const votes = await Array.fromAsync(votesOn(explainer, table, range(table.rows), createRun()))
  return votes.map(({ shares }) => summarise(shares, 0.9))
}

function switchingRows(count, seed) {
  const random = createRandom(seed)
  const normals = () => range(count).map(() => randomNormal(random))
  const gate = range(count).map(() => (random() < 0.5 ? 'left' : 'right'))
  return { gate, left: normals(), right: normals(), idle: normals() }
}

describe('an explainer', () => {
  const mlp = { explainer: 'mlp', members: 5 }
  const features = eachColumn(['left', 'right', 'idle'])

  test('follows a model whose important column switches by row, on new rows', async () => {
    const table = tableOf(switchingRows(600, 1))
    const model = modelOf(['gate', 'left', 'right', 'idle'], (row) => row[row.gate] + 0.05 * row.idle)
    const subject = tableSubject(everyRowOf(table), eachColumn(model.inputs), 'sample')
    const { explainer, ensemble, warnings } = await explain(table, subject, model, mlp)
    expect(ensemble.fidelity.kl).toBeLessThan(ensemble.fidelity.constantKl / 5)
    expect(ensemble.fidelity.rankAgreement).toBeGreaterThan(ensemble.fidelity.constantRankAgreement)
    expect(warnings).toEqual(['With fewer than 20 members the intervals are too narrow.'])

    const fresh = switchingRows(200, 2)
    const calls = model.batches.length
    const explained = await attributions(explainer, tableOf(fresh))
    const followed = explained.map(({ value: [, left, right] }, row) =>
      fresh.gate[row] === 'left' ? left > 10 * right : right > 10 * left,
    )
    expect(followed.filter(Boolean).length).toBeGreaterThanOrEqual(198)
    expect(model.batches).toHaveLength(calls)
  })

  test('says so when it is no better than a constant answer', async () => {
    const table = tableOf(switchingRows(150, 3))
    // The effects depend on a column that the explainer is not shown.
    const model = modelOf(['gate', 'left', 'right', 'idle'], (row) => Math.sin(1000 * row[row.gate]))
    const { warnings } = await explain(table, tableSubject(everyRowOf(table), features, 'sample'), model, mlp)
    expect(warnings[0]).toMatch(/not clearly better than one answer for every row/)
  })

  test('Ω alone counts the rows that no feature helps, and brackets the mean', async () => {
    const table = tableOf({ a: [1, 1, 1, 1], b: [0, 0, 0, 0] })
    const subject = tableSubject(everyRowOf(table), eachColumn(['a', 'b']), 'zero')
    const found = await explain(
      table,
      subject,
      modelOf(['a', 'b'], ({ a }) => a),
      null,
      [1, 1, 1, 0],
    )
    expect(found).toMatchObject({ targetRows: 4, unhelpedRows: 1, ensemble: null })
    const { value, low, high } = found.global[0].importance
    expect(value).toBeCloseTo((3 + 0.5) / 4, 6)
    expect(low < value && value < high).toBe(true)
  })

  test.each(['mlp', 'unet'])('%s finds the bright square among dim ones', async (explainer) => {
    const random = createRandom(4)
    const names = range(36).map((place) => `p${place}`)
    const spots = range(300).map(() => randomIndex(random, 9))
    const blockOf = (place) => 3 * Math.floor(place / 12) + Math.floor((place % 6) / 2)
    const table = tableOf(
      Object.fromEntries(
        names.map((name, place) => [
          name,
          spots.map((spot) => (spot === blockOf(place) ? 200 : 1) + 30 * random()),
        ]),
      ),
    )
    const shape = { height: 6, width: 6, channels: 1 }
    const subject = imageSubject(everyRowOf(table), {
      columns: names,
      shape,
      block: 2,
      mask: 'zero',
      withRegions: false,
    })
    const model = modelOf(names, (row) => Math.max(...Object.values(row)))
    const found = await explain(table, subject, model, { explainer, members: 2 })
    expect((await attributions(found.explainer, table)).map(({ value }) => indexOfLargest(value))).toEqual(
      spots,
    )
  })

  test('finds the telling word, even in a text longer than any it was trained on', async () => {
    const random = createRandom(5)
    const filler = (count) =>
      range(count).map(() => ['see', 'you', 'at', 'home', 'soon'][randomIndex(random, 5)])
    const text = range(200).map(() => [...filler(randomIndex(random, 5)), 'Prize', ...filler(3)].join(' '))
    const table = tableOf({ text })
    const model = modelOf(['text'], (row) => Number(row.text.includes('Prize')))
    const found = await explain(table, textSubject(table, 'text'), model, {
      explainer: 'sequence',
      members: 2,
    })
    expect(found.global[0].name).toBe('prize')
    const [long, empty] = await attributions(
      found.explainer,
      tableOf({ text: [`${filler(300).join(' ')} PRIZE you`, '…'] }),
    )
    expect([long.value.length, indexOfLargest(long.value), empty.value.length]).toEqual([302, 300, 0])
  })
})

test('each member has its own resample, and stops on exactly the rows that it did not draw', () => {
  const members = bootstrapMembers(1000, 20, 0)
  expect(new Set(members.map(({ trainingRows }) => trainingRows.join())).size).toBe(20)
  for (const { trainingRows, validationRows } of members) {
    expect(trainingRows).toHaveLength(1000)
    expect([...new Set(trainingRows), ...validationRows].sort((a, b) => a - b)).toEqual(range(1000))
  }
  expect(mean(members.map(({ validationRows }) => validationRows.length / 1000))).toBeCloseTo(Math.exp(-1), 1)
})

test('the median and interval are numpy’s quantiles of the members', () => {
  const { value, low, high, spread } = summarise([[0.4], [0.1], [0.9], [0.2]], 0.8)
  expect([value[0], low[0], high[0], spread]).toEqual(
    [0.3, 0.13, 0.75, 0.71].map((x) => expect.closeTo(x, 12)),
  )
})

test('no other constant answer has a lower KL than the baseline', () => {
  const weights = fc.array(fc.double({ min: 0.01, max: 1, noNaN: true }), { minLength: 4, maxLength: 4 })
  const truth = fc.record({
    omega: weights,
    live: fc.subarray([0, 1, 2, 3], { minLength: 2 }),
    weight: fc.integer({ min: 1, max: 5 }),
  })
  fc.assert(
    fc.property(fc.array(truth, { minLength: 10, maxLength: 30 }), weights, (truths, other) => {
      const klOf = (answer) => mean(truths.map((row) => row.weight * divergence(row, answer)))
      expect(klOf(bestConstant(truths, 4))).toBeLessThan(klOf(other) + 1e-4)
    }),
    { seed: 2 },
  )
})

test('ranks share ties, and the correlations are scipy’s', () => {
  const [xs, ys] = [
    [1, 2, 2, 5, 3],
    [2, 1, 4, 9, 4],
  ]
  expect([...ranksOf(xs)]).toEqual([0, 1.5, 1.5, 4, 3])
  expect(pearson(xs, ys)).toBeCloseTo(0.909207918411186, 12)
  expect(spearman(xs, ys)).toBeCloseTo(0.7631578947368421, 12)
})
