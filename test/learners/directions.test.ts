import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { extractText } from 'unpdf'
import { expect, test } from 'vitest'
import { range } from '../../src-main/compute/statistics.ts'
import { winnow } from '../support/cli.ts'
import { csvFile, scratchFolder } from '../support/scratch.ts'
import { smallTable } from '../support/small-table.ts'
import { createWorkbench } from '../support/workbench.ts'

const held = (column, direction) => ({ column, direction })

async function open(file, setup) {
  const { call } = createWorkbench({ threads: 1 })
  await call('project.create', {
    from: { file },
    setup: { target: 'y', shapley: 'off', ...setup },
    path: null,
  })
  return call
}

// In the small table y = 2a + b, so b holds a fifth of the variance.
test('the cost of a direction is what it forbids, and the report measures it unasked', async () => {
  const call = await open(smallTable(), { learner: 'linear', monotone: [held('a', 'up'), held('b', 'up')] })
  expect((await call('monotoneCost.compute', {})).metrics[0].cost.value).toBe(0)
  await call('importance.compute', {})
  await call('project.configure', { monotone: [held('b', 'down')] })
  expect(await call('importance.get', {})).toMatchObject({ stale: true })
  expect(await call('monotoneCost.get', {})).toMatchObject({ stale: true })

  const { path } = await call('report.pdf', { path: join(scratchFolder(), 'report.pdf') })
  const [{ free, constrained, cost }] = (await call('monotoneCost.get', {})).metrics
  expect(cost.low).toBeLessThan(0.2)
  expect(cost.high).toBeGreaterThan(0.2)
  expect(cost.low).toBeGreaterThan(0.1)
  expect(free.value - constrained.value).toBeCloseTo(cost.value, 9)
  const { text } = await extractText(new Uint8Array(readFileSync(path)), { mergePages: true })
  expect(text.replace(/\s+/g, ' ')).toContain(
    `never rises with b. The cost in R² is ${cost.value.toFixed(3)}`,
  )

  await call('project.configure', { monotone: [held('b', 'up'), held('a', 'up')] })
  expect(await call('importance.get', {})).toMatchObject({ stale: false })
})

test('the final model keeps to the directions, also with a simpler learner', async () => {
  const call = await open(smallTable(), { folds: 2, monotone: [held('b', 'down')] })
  await call('selection.start', {})
  await call('selection.finish', { columns: ['a', 'b'], learner: 'linear' })
  const file = csvFile({ a: [0, 0, 1], b: [0, 1, 0] })
  const [start, withB, withA] = (
    await call('model.predictFile', { file, list: true })
  ).listed.predictions.flat()
  expect(withB).toBe(start)
  expect(withA - start).toBeCloseTo(2, 0)
})

test('select drops a column that goes against its direction, and says why', async () => {
  const options = '--target y --learner linear --shapley off --monotone a=up,b=down --json'.split(' ')
  const { json, stderr } = await winnow(['select', smallTable(), ...options])
  expect(json.kept).toEqual(['a'])
  expect(json.dropped.find(({ column }) => column === 'b').text).toContain('direction was set to down')
  expect(json.monotone.metrics[0].cost.value).toBeCloseTo(0.2, 1)
  expect(stderr).toContain('the data go against a direction')
})

test.each([
  [{ monotone: [held('shop', 'up')] }, 'it holds categories'],
  [{ monotone: [held('y', 'up')] }, 'it belongs to the target'],
  [{ monotone: [held('size', 'up')] }, 'There is no column "size"'],
  [{ monotone: [held('x', 'up'), held('x', 'down')] }, 'two directions'],
  [{ monotone: [held('x', 'up')], time: 'x' }, 'it is the time'],
  [{ monotone: [held('x', 'up')], target: 'shop' }, 'the classes of "shop" have no order'],
  [{ monotone: [held('x', 'up')], otherTargets: ['shop'] }, 'the classes of "shop" have no order'],
  [{ monotone: [held('x', 'up')], learner: 'forest' }, '"Random forest" cannot keep to the direction'],
])('refuses %j', async (setup, words) => {
  const rows = range(90)
  const [x, z, y] = [7, 11, 13].map((step) => rows.map((row) => (row * step) % 31))
  const file = csvFile({ x, z, y, shop: rows.map((row) => ['elm', 'oak', 'ash'][row % 3]) })
  await expect(open(file, setup)).rejects.toThrow(words)
})
