import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { range, sum } from '../../src-main/compute/statistics.ts'
import { rowLoss } from '../../src-main/cxplain/losses.ts'
import { imageSubject, tableSubject, textSubject } from '../../src-main/cxplain/subjects.ts'
import { isHelped, measureEffects, omegaOf } from '../../src-main/cxplain/targets.ts'
import { createRun } from '../support/run.ts'
import { eachColumn, everyRowOf, measurementOf, modelOf, tableOf } from './fixtures.ts'

const closeTo = (values, digits = 10) => values.map((value) => expect.closeTo(value, digits))

async function effectsOf(table, subject, model, labels, more = {}) {
  const effects = await measureEffects(
    measurementOf(table, subject, model, labels, more),
    range(table.rows),
    createRun(),
  )
  return effects.map((one) => one && { delta: [...one.delta], change: [...one.change] })
}

const columnsOf = (table, mask, features = eachColumn(table.columns.map(({ name }) => name))) =>
  tableSubject(everyRowOf(table), features, mask)

describe('losses', () => {
  test('cross-entropy from logits keeps its digits where the probability rounds to 1', () => {
    const sure = { values: Float64Array.of(0, 1), logits: Float64Array.of(-20, 20) }
    expect(rowLoss('cross-entropy', 2)(sure, 0, 1) / Math.exp(-40)).toBeCloseTo(1, 12)
    expect(rowLoss('cross-entropy', 2)(sure, 0, 0)).toBeCloseTo(40, 12)
  })

  test.each([
    ['cross-entropy', -Math.log(0.5)],
    ['log-odds', 0],
    ['squared', 0.2 ** 2 + 0.5 ** 2 + 0.3 ** 2],
    ['absolute', 1],
  ])('%s of three classes is the same from probabilities and from logits', (name, expected) => {
    const values = Float64Array.of(0.2, 0.5, 0.3)
    for (const logits of [null, values.map((p) => Math.log(p) + 7)])
      expect(rowLoss(name, 3)({ values, logits }, 0, 1)).toBeCloseTo(expected, 12)
  })

  test('a probability of 0 gives a finite loss', () => {
    const loss = rowLoss('cross-entropy', 2)({ values: Float64Array.of(1, 0), logits: null }, 0, 1)
    expect(loss).toBeCloseTo(-Math.log(1e-7), 6)
  })
})

test('Ω is a distribution whatever the signs of Δ, and is even where nothing helps', () => {
  fc.assert(
    fc.property(fc.float64Array({ minLength: 1, min: -50, max: 50, noNaN: true }), (delta) => {
      const omega = omegaOf(delta)
      expect(sum(omega)).toBeCloseTo(1, 12)
      expect(Math.min(...omega)).toBeGreaterThan(0)
      if (!isHelped(delta)) expect(new Set(omega).size).toBe(1)
    }),
    { seed: 1 },
  )
})

describe('masking columns', () => {
  const table = tableOf({ a: [1, 2, 6], b: [0, 4, -1] })
  const linear = () => modelOf(['a', 'b'], ({ a, b }) => 2 * a - b)
  const labels = [2, 0, 13]

  test('an exact linear model loses (weight × distance to the mask)²', async () => {
    const [first] = await effectsOf(table, columnsOf(table, 'mean'), linear(), labels)
    expect(first).toEqual({ delta: [16, 1], change: [-4, 1] })
    const [, second] = await effectsOf(table, columnsOf(table, 'zero'), linear(), labels, {
      loss: 'absolute',
    })
    expect(second).toEqual({ delta: [4, 4], change: [4, -4] })
  })

  test('a named group is masked as one', async () => {
    const subject = columnsOf(table, 'zero', [{ name: 'both', columns: ['a', 'b'] }])
    expect((await effectsOf(table, subject, linear(), labels)).map(({ delta }) => delta)).toEqual([
      [4],
      [0],
      [169],
    ])
  })

  test('the model is not asked about a cell that already has the mask’s value, nor twice about a row', async () => {
    const model = linear()
    const ablation = measurementOf(table, columnsOf(table, 'zero'), model, labels)
    const run = createRun()
    const first = await measureEffects(ablation, [0, 1], run)
    expect(model.batches.flat()).toHaveLength(2 + 3)
    expect((await measureEffects(ablation, [0, 1, 2], run)).slice(0, 2)).toEqual(first)
    expect(model.batches.flat()).toHaveLength(2 + 3 + 3)
    await measureEffects({ ...ablation, loss: 'absolute' }, [0], run)
    expect(model.batches.flat()).toHaveLength(2 + 3 + 3 + 2)
  })

  test('sampled values see the rows to which the commonest value is blind', async () => {
    const race = range(160).map((row) => (row < 120 ? 'common' : 'rare'))
    const people = tableOf({ race })
    const model = modelOf(['race'], (row) => Number(row.race === 'rare'))
    const truth = race.map((level) => Number(level === 'rare'))
    const deltas = async (mask) =>
      (await effectsOf(people, columnsOf(people, mask), model, truth)).map(({ delta }) => delta[0])
    expect(new Set((await deltas('mean')).slice(0, 120))).toEqual(new Set([0]))
    const sampled = await deltas('sample')
    expect([sampled[0], sampled[159]]).toEqual([0.25, 0.75])
  })

  test('a gap is masked but never masks, and a row without a prediction has no effects', async () => {
    const gappy = tableOf({ a: [1, null, 3], b: [1, 1, null] })
    const model = modelOf(['a', 'b'], ({ a, b }) => (a ?? 10) + (b ?? NaN))
    const effects = await effectsOf(gappy, columnsOf(gappy, 'mean'), model, [2, 11, 4])
    expect(effects).toEqual([{ delta: [1, 0], change: [-1, 0] }, { delta: [64, 0], change: [8, 0] }, null])
  })

  test('another file is masked with a category that it lacks', async () => {
    const subject = columnsOf(tableOf({ colour: ['red', 'red', 'blue'] }), 'mean')
    const model = modelOf(['colour'], ({ colour }) => colour.length)
    expect(await effectsOf(tableOf({ colour: ['green'] }), subject, model, [5])).toEqual([
      { delta: [4], change: [2] },
    ])
  })

  test('joint targets credit a feature that another one covers', async () => {
    const pair = tableOf({ strong: [3], spare: [2] })
    const model = modelOf(['strong', 'spare'], ({ strong, spare }) => Math.max(strong, spare))
    const [alone] = await effectsOf(pair, columnsOf(pair, 'zero'), model, [3], { loss: 'absolute' })
    const [joint] = await effectsOf(pair, columnsOf(pair, 'zero'), model, [3], {
      loss: 'absolute',
      joint: true,
    })
    expect(alone.delta).toEqual([1, 0])
    expect(joint.delta).toEqual(closeTo([(1 + 1 + 3) / 3, (0 + 2 + 2) / 3]))
    expect(joint.change).toEqual(alone.change)
  })

  test('batches stay bounded, and cancelling stops the calls', async () => {
    const long = tableOf({ a: range(3000), b: range(3000) })
    const controller = new AbortController()
    const model = modelOf(['a', 'b'], ({ a }) => (controller.abort(), a))
    const ablation = measurementOf(long, columnsOf(long, 'sample'), model, range(3000))
    await expect(
      measureEffects(ablation, range(3000), createRun({ signal: controller.signal })),
    ).rejects.toThrow()
    expect(model.batches.map((batch) => batch.length)).toEqual([2 ** 14])
  })
})

test('blocks of pixels are masked in every channel, and may be partial at the edges', async () => {
  const shape = { height: 2, width: 3, channels: 2 }
  const names = range(12).map((place) => `p${place}`)
  const table = tableOf(Object.fromEntries(names.map((name, place) => [name, [2 ** place]])))
  const subject = imageSubject(everyRowOf(table), {
    columns: names,
    shape,
    block: 2,
    mask: 'zero',
    withRegions: false,
  })
  const [{ change }] = await effectsOf(
    table,
    subject,
    modelOf(names, (row) => sum(Object.values(row))),
    [0],
  )
  expect(change).toEqual([0b001111_001111, 0b110000_110000])
  expect(subject.featureNames(0)).toEqual(['y0 x0', 'y0 x2'])
})

test('words are dropped one at a time, and the model’s other columns stay', async () => {
  const table = tableOf({ note: ["Don't pay £5, café!", null], age: [30, 40] })
  const model = modelOf(['note', 'age'], ({ note, age }) => (note ?? '').length + age)
  const effects = await effectsOf(table, textSubject(table, 'note'), model, [0, 0])
  expect(model.batches[0].filter(({ age }) => age === 30).map(({ note }) => note)).toEqual([
    "Don't pay £5, café!",
    'pay £5, café!',
    "Don't £5, café!",
    "Don't pay £, café!",
    "Don't pay £5,!",
  ])
  expect(effects.map(({ change }) => change)).toEqual([[6, 4, 1, 5], []])
})
