import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import Papa from 'papaparse'
import { expect, test } from 'vitest'
import { range } from '../../src-main/compute/statistics.ts'
import { describeReasons } from '../../src-main/hosts/cli/commands/select-reasons.ts'
import { findOverlaps } from '../../src-main/selection/reasons/repeats.ts'
import { datasetOf } from '../support/datasets.ts'
import { scratchFolder } from '../support/scratch.ts'
import { normalColumns, openTable, smallTable } from './tables.ts'

const linear = { learner: 'linear', shapley: 'off' }
/** Of two normal variables with this correlation. */
const rankCorrelation = (r) => (6 / Math.PI) * Math.asin(r / 2)
const byColumn = (list) => Object.fromEntries(list.map((one) => [one.column, one]))

async function summaryOf(call) {
  const { path } = await call('report.csv', { path: join(scratchFolder(), 'summary.csv') })
  return byColumn(Papa.parse(readFileSync(path, 'utf8'), { header: true, skipEmptyLines: true }).data)
}

test('the kept columns that repeat a column, or only its signal, are named with their share', () => {
  const { a, b, c, blur, noise, idle } = normalColumns(['a', 'b', 'c', 'blur', 'noise', 'idle'], 5000, 1)
  const town = idle.map((_, row) => `town ${row % 400}`)
  const dropped = {
    echo: a.map((value, row) => value + 0.5 * blur[row]),
    total: a.map((value, row) => value + b[row]),
    size: c.map(Math.abs),
    region: idle.map((_, row) => `region ${row % 8}`),
    distant: a.map((value, row) => value + 2 * blur[row]),
    idle,
  }
  const y = a.map((value, row) => value + noise[row])
  const [echo, total, size, region, distant, none] = findOverlaps.perform(
    datasetOf({ a, b, c, town, ...dropped }, y),
    { kept: range(4), dropped: range(10).slice(4) },
  )
  const near = (value) => expect.toSatisfy((found) => Math.abs(found - value) < 0.025)
  expect(echo.repeated).toEqual({ of: 'values', by: ['a'], share: near(rankCorrelation(0.8 ** 0.5) ** 2) })
  expect(total.repeated.by.toSorted()).toEqual(['a', 'b'])
  expect(size.repeated.by).toEqual(['c'])
  expect(region.repeated).toEqual({ of: 'values', by: ['town'], share: near(1) })
  // The ranks of a normal variable hold 3 / π of its variance.
  expect(distant).toEqual({
    alone: near(0.3 / Math.PI),
    repeated: { of: 'signal', by: ['a'], share: near(1) },
  })
  expect(none).toEqual({ alone: expect.closeTo(0, 2), repeated: null })
})

test('among many columns on few rows, chance repeats none', () => {
  const { y, ...columns } = normalColumns([...range(600).map((at) => `x${at}`), 'y'], 40, 2)
  const sets = { kept: range(100), dropped: range(600).slice(100) }
  const overlaps = findOverlaps.perform(datasetOf(columns, y), sets)
  expect(overlaps.filter(({ repeated }) => repeated).length).toBeLessThan(5)
})

test('weights count in what a column explains', () => {
  const { a, b } = normalColumns(['a', 'b'], 1000, 3)
  const kind = a.map((value) => (value > 0 ? 'up' : 'down'))
  const weights = Float64Array.from(a, (_, row) => row % 2)
  const y = a.map((value, row) => (row % 2 ? Math.sign(value) : b[row]))
  const [{ alone }] = findOverlaps.perform(datasetOf({ b, kind }, y, { weights }), {
    kept: [0],
    dropped: [1],
  })
  expect(alone).toBeCloseTo(1, 9)
})

test('every column that is not kept has its reason, in the summary too', async () => {
  const table = smallTable()
  const extra = { id: range(400), same: Array(400).fill(1), ...normalColumns(['age', 'junk'], 400, 8) }
  const { call, act } = await openTable(
    { ...table, ...extra },
    { ...linear, protect: ['age'], ignore: ['junk'] },
  )
  expect(await call('reasons.list', {})).toBeNull()
  await act('start')
  await act('remove', { columns: ['idle1'], note: 'Dear' })
  await act('run', { until: 'recommendation' })
  const { dropped, leftOut } = await call('reasons.list', {})
  expect(dropped).toMatchObject([
    { column: 'idle1', reason: 'by-hand', text: expect.stringMatching(/^Removed by hand: “Dear”/) },
    {
      column: 'idle2',
      reason: 'weak',
      text: expect.stringMatching(/^Too weak.* explains 0\.0\d\d\. Removing it cost/),
    },
    { column: 'echo', reason: 'repeated', repeatedBy: ['strong'] },
  ])
  expect(leftOut.map(({ column, reason }) => `${column} ${reason}`)).toEqual([
    'age protected',
    'junk ignored',
    'id identifier',
    'same constant',
  ])
  expect(await summaryOf(call)).toMatchObject({
    strong: { reason: '' },
    echo: { reason_code: 'repeated', repeated_by: 'strong', reason: dropped[2].text },
  })

  await act('finish', { columns: ['echo', 'weak'] })
  const reasonsOf = async (of) => byColumn((await call('reasons.list', { of })).dropped)
  expect((await reasonsOf('choice')).strong).toMatchObject({ reason: 'by-hand', repeatedBy: ['echo'] })
  expect(Object.keys(await reasonsOf('path'))).toEqual(['idle1', 'idle2', 'echo'])
  await call('project.configure', { seed: 9 })
  expect(await call('reasons.list', {})).toBeNull()
})

test('columns that went in a round of many have theirs', async () => {
  const idle = normalColumns(
    range(70).map((at) => `x${at}`),
    400,
    7,
  )
  const { call, select } = await openTable({ ...smallTable(), ...idle }, linear)
  const { holdout } = await select()
  const { dropped } = await call('reasons.list', {})
  expect(dropped.map(({ column }) => column)).toEqual(holdout.dropped)
  expect(dropped.filter(({ reason }) => reason !== 'weak')).toMatchObject([{ column: 'echo' }])
  expect(dropped.some(({ text }) => /Removing it with \d+ others cost/.test(text))).toBe(true)

  // The command line sums up all but the five strongest of the weak ones.
  const weak = dropped.filter(({ reason }) => reason === 'weak').sort((a, b) => b.alone - a.alone)
  const lines = describeReasons({ dropped })[0].split('\n').slice(1)
  expect(lines.slice(0, -1).map((line) => line.split(' ')[0])).toEqual([
    'echo',
    ...weak.slice(0, 5).map(({ column }) => column),
  ])
  expect(lines.at(-1)).toContain(`(${weak.length - 5} more)`)
  expect(lines.at(-1)).toContain(`at most ${weak[5].alone.toFixed(3)}.`)
})

test('a column that is kept is not said to have no signal, unless for its pin', async () => {
  const { call, act } = await openTable(smallTable(1, 2000), { ...linear, keep: ['idle2'] })
  const verdicts = async () => {
    const { idle1, idle2 } = await summaryOf(call)
    return [idle1.verdict, idle2.verdict]
  }
  await call('importance.compute', {})
  await act('start')
  expect(await verdicts()).toEqual(['no-signal', 'no-signal'])
  await act('finish', { columns: ['strong', 'weak', 'idle1', 'idle2'] })
  expect(await verdicts()).toEqual(['unclear', 'no-signal'])
  expect((await call('importance.compute', {})).features[0].sentence).toContain('the exclusion keeps it')
})

test('an unrelated column is no substitute, however much it wins back', async () => {
  const { a, other, blur, noise } = normalColumns(['a', 'other', 'blur', 'noise'], 1000, 4)
  const opposite = a.map((value, row) => 0.75 * blur[row] - value)
  const y = noise.map((value, row) => a[row] + other[row] + value / 2)
  const { call, act } = await openTable({ a, other, opposite, y }, linear)
  await act('start')
  await act('remove', { columns: ['other', 'opposite'] })
  const [{ standIns }] = (await call('selection.substitutes', {})).substitutes
  expect(standIns).toMatchObject([{ column: 'opposite', likeness: expect.closeTo(rankCorrelation(0.8), 1) }])
})
