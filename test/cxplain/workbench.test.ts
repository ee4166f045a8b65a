import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { createRandom, randomIndex, randomNormal } from '../../src-main/compute/random.ts'
import { indexOfLargest, range } from '../../src-main/compute/statistics.ts'
import { winnow } from '../support/cli.ts'
import { touchesDisc, writeDiscImages } from '../support/image-folders.ts'
import { reportOf } from '../support/pdf.ts'
import { csvFile, scratchFolder } from '../support/scratch.ts'
import { createWorkbench } from '../support/workbench.ts'

/** `strong` matters most, `shop` a little and `idle` not at all. */
function sales(rows, seed = 1) {
  const random = createRandom(seed)
  const [strong, idle] = range(2).map(() => range(rows).map(() => Number(randomNormal(random).toFixed(3))))
  const shop = range(rows).map(() => ['north', 'south'][randomIndex(random, 2)])
  return { idle, strong, shop, y: strong.map((value, row) => 3 * value + Number(shop[row] === 'north')) }
}

async function openOn(file, setup, path = null, options = {}) {
  const opened = createWorkbench({ backend: 'cpu', ...options })
  await opened.call('project.create', { from: { file }, setup: { learner: 'linear', ...setup }, path })
  return opened
}

const few = { members: 3 }
const everyRow = { from: 0, count: 5000 }

describe('a stored explainer', () => {
  test('explains a file without labels, in any column order, after the project is opened again', async () => {
    const { y, ...columns } = sales(150)
    const path = join(scratchFolder(), 'sales.winnow')
    const first = await openOn(csvFile({ ...columns, y }), { target: 'y' }, path)
    const explanation = await first.call('cxplain.compute', few)
    const { rows } = await first.call('cxplain.rows', everyRow)
    await first.workbench.close()
    expect(explanation.layout.features).toEqual(['idle', 'strong', 'shop'])
    expect(indexOfLargest(explanation.global.map(({ importance }) => importance.value))).toBe(1)

    const { call } = createWorkbench()
    await call('project.open', { path })
    expect(await call('cxplain.get', {})).toEqual({
      ...explanation,
      stale: false,
      earlier: false,
      hasOther: false,
    })
    await call('cxplain.apply', {
      file: csvFile({ shop: columns.shop, strong: columns.strong, idle: columns.idle }),
    })
    expect((await call('cxplain.rows', { ...everyRow, source: 'applied' })).rows).toEqual(rows)

    const apply = (changes) => call('cxplain.apply', { file: csvFile({ idle: [0, 1], ...changes }) })
    expect((await apply({ strong: [1, 2], shop: ['east', 'north'] })).notes.join()).toMatch(
      /In 1 row, "shop" has a category/,
    )
    await expect(apply({ strong: [1, 2] })).rejects.toThrow(/lack "shop"/)
    await expect(apply({ strong: ['high', 'low'], shop: ['north', 'north'] })).rejects.toThrow(
      /"strong" should hold numbers/,
    )
    await call('cxplain.compute', { method: 'granger' })
    await expect(call('cxplain.rows', { ...everyRow, source: 'applied' })).rejects.toThrow(/needs labels/)
  })

  test('is out of date once the setup changes, and then explains but does not measure', async () => {
    const { call } = await openOn(csvFile(sales(60)), { target: 'y' })
    await call('cxplain.compute', { members: 1 })
    await call('project.configure', { ignore: ['idle'] })
    expect((await call('cxplain.get', {})).stale).toBe(true)
    const [row] = (await call('cxplain.rows', { from: 0, count: 1 })).rows
    expect([row.value.length, row.low, row.high]).toEqual([3, null, null])
    await expect(call('cxplain.rows', { from: 0, count: 1, measure: true })).rejects.toThrow(
      /compute it again/,
    )
  })

  test('of one member is given no interval in the report', async () => {
    const { call } = await openOn(csvFile(sales(60)), { target: 'y' })
    await call('cxplain.compute', { members: 1 })
    const { text } = await reportOf(call)
    expect(text).toContain('Mean importance')
    expect(text).not.toMatch(/with its \d+% interval|uncertainty of the ensemble/)
  })

  test('is the same on one thread as on two', async () => {
    const file = csvFile(sales(60))
    const results = []
    for (const threads of [1, 2]) {
      const { call } = await openOn(file, { target: 'y' }, null, { threads })
      const { global } = await call('cxplain.compute', few)
      results.push([global, await call('cxplain.rows', everyRow)])
    }
    expect(results[0]).toEqual(results[1])
  })
})

test('nothing in the sealed rows reaches an explanation', async () => {
  const table = { ...sales(80), split: range(80).map((row) => (row < 60 ? 'train' : 'test')) }
  const spoiled = (values) => values.map((value, row) => (row < 60 ? value : 100 - value))
  const results = []
  for (const columns of [table, { ...table, y: spoiled(table.y), strong: spoiled(table.strong) }]) {
    const { call } = await openOn(csvFile(columns), { target: 'y', testColumn: 'split' })
    const { global } = await call('cxplain.compute', { method: 'granger', mask: 'mean' })
    results.push({ global, ...(await call('cxplain.rows', everyRow)) })
  }
  expect(results[0].rows.map(({ row }) => row)).toEqual(range(60))
  expect(results[0]).toEqual(results[1])
})

test('a target in small units gives the same Ω as in large ones', async () => {
  const table = sales(60)
  const omegas = []
  for (const unit of [1, 1e-6]) {
    const { call } = await openOn(csvFile({ ...table, y: table.y.map((value) => value * unit) }), {
      target: 'y',
    })
    await call('cxplain.compute', { method: 'granger', rows: 'all' })
    omegas.push((await call('cxplain.rows', everyRow)).rows.flatMap(({ value }) => value))
  }
  expect(omegas[1]).toEqual(omegas[0].map((share) => expect.closeTo(share, 4)))
})

test('a table of messages is explained word by word, with a learner on word counts', async () => {
  const message = range(120).map((row) => `${row % 3 ? 'See you' : 'Claim prize'} at gate ${row}, <b>ok</b>?`)
  const label = range(120).map((row) => (row % 3 ? 'ham' : 'spam'))
  const { call } = await openOn(csvFile({ label, message }), { target: 'label' })
  await call('cxplain.compute', { members: 2, text: 'message' })
  const [{ words, value }] = (await call('cxplain.rows', { from: 0, count: 1 })).rows
  const { between } = await call('cxplain.content', { row: 0 })
  expect(between.map((text, place) => text + (words[place] ?? '')).join('')).toBe(message[0])
  expect(value[0] + value[1]).toBeGreaterThan(0.9)
})

test.each([
  [{ explainer: 'unet' }, /unet explainer cannot explain columns/],
  [{ loss: 'cross-entropy' }, /does not suit/],
  [{ image: { height: 2, width: 2, channels: 1 } }, /"shop" is not a number/],
  [{ block: 2 }, /Blocks are for images/],
  [{ text: 'strong' }, /"strong" is not a text/],
  [{ text: 'shop', mask: 'zero' }, /masked by dropping it/],
])('%j is refused, and the stored explanation stays', async (settings, message) => {
  const { call } = await openOn(csvFile(sales(40)), { target: 'y' })
  const kept = await call('cxplain.compute', { method: 'granger' })
  await expect(call('cxplain.compute', settings)).rejects.toThrow(message)
  expect(await call('cxplain.get', {})).toMatchObject(kept)
})

describe('winnow explain', () => {
  const linear = ['--learner', 'linear', '--backend', 'cpu']

  test('stores an ensemble in a project, which then explains another file by itself', async () => {
    const path = join(scratchFolder(), 'sales.winnow')
    const { idle, strong, shop } = sales(5, 2)
    const apply = ['--apply', csvFile({ idle, strong, shop }), '--rows', '1-2', '--json']
    const { json } = await winnow([
      'explain',
      csvFile(sales(100)),
      '--target',
      'y',
      ...linear,
      '--project',
      path,
      ...apply,
    ])
    expect(json).toMatchObject({ features: ['idle', 'strong', 'shop'], backend: 'cpu', members: 20 })
    expect(json.fidelity.kl).toBeLessThan(json.fidelity.constantKl)
    expect(json.rows.map(({ row }) => row)).toEqual([1, 2])
    for (const { value, low, high } of json.rows)
      expect(value.every((share, i) => low[i] < share && share < high[i])).toBe(true)
    expect((await winnow(['explain', path, ...apply])).json).toEqual(json)
  })

  test('its global ranking orders an exclusion path', async () => {
    const { json } = await winnow([
      'select',
      csvFile(sales(100)),
      '--target',
      'y',
      ...linear,
      '--by',
      'cxplain',
      '--json',
    ])
    expect(json.steps.flatMap(({ removed }) => removed)).toEqual(['idle', 'shop'])
  })

  test('gives a folder of colour images a share for each pixel', async () => {
    const folder = scratchFolder()
    const discs = writeDiscImages(folder, { count: 120, side: 20, seed: 1 })
    const { json } = await winnow([
      'explain',
      folder,
      '--target',
      'class',
      ...linear,
      '--block',
      '5',
      '--members',
      '2',
      '--json',
    ])
    expect([json.explainer, json.features.length, json.features[21]]).toEqual(['unet', 400, 'y1 x1'])
    const found = json.rows.filter(({ row, value }) => {
      const [y, x] = [Math.floor(indexOfLargest(value) / 20), indexOfLargest(value) % 20]
      return touchesDisc(discs[row], (y / 5) * 4 + x / 5, 5, 20)
    })
    // A block at random would touch it in about 24 of them.
    expect(found.length).toBeGreaterThan(80)
  })

  test.each([
    [['--target', 'y', '--rows', '30-40'], /There is no row 40/],
    [['--target', 'y', '--method', 'granger', '--members', '5'], /no use for --members/],
  ])('%j exits with 2', async (words, message) => {
    const { status, stdout, stderr } = await winnow(['explain', csvFile(sales(40)), ...words])
    expect({ status, stdout }).toEqual({ status: 2, stdout: '' })
    expect(stderr).toMatch(message)
  })
})
