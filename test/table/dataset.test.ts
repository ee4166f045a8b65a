import { describe, expect, test } from 'vitest'
import { createRandom, randomIndex, randomNormal, shuffle } from '../../src-main/compute/random.ts'
import { range } from '../../src-main/compute/statistics.ts'
import { withFlags } from '../../src-main/hosts/cli/remedy-flags.ts'
import { exampleFile, examples } from '../../src-main/table/examples.ts'
import { makeFeatures, makeTarget } from '../../src-main/table/features.ts'
import { readTable } from '../../src-main/table/read/index.ts'
import { build, cellsOf, flagsOf, profile, tableOf } from '../support/tables.ts'

const rows = range(120)
const draw = (seed, make) => {
  const random = createRandom(seed)
  return rows.map((row) => make(random, row))
}
const noise = (seed) => draw(seed, randomNormal)
const cycle = (...values) => rows.map((row) => values[row % values.length])

describe('the target', () => {
  test.each([
    [
      [0, 1],
      ['0', '1'],
    ],
    [
      [1, -1, -1],
      ['-1', '1'],
    ],
    [
      [8, 3],
      ['3', '8'],
    ],
    [
      ['yes', 'yes', 'no'],
      ['no', 'yes'],
    ],
    [
      ['stayed', 'stayed', 'left'],
      ['stayed', 'left'],
    ],
    [
      [10, 2, 1],
      ['1', '2', '10'],
    ],
    [[0.5, 1.5, 2.5], null],
    [range(40), null],
  ])('%j has the classes %j', async (values, classes) => {
    const table = await tableOf({ x: noise(1), y: cycle(...values) })
    expect(build(table, { target: 'y' }).dataset.target.classes).toEqual(classes)
  })

  test('the task and the positive class can be chosen', async () => {
    const table = await tableOf({ x: noise(1), y: cycle('yes', 'no'), z: cycle(1, 2, 3) })
    const { target } = build(table, { target: 'y', positiveClass: 'no' }).dataset
    expect([target.classes, target.values[0]]).toEqual([['yes', 'no'], 0])
    expect(build(table, { target: 'z', task: 'regression' }).dataset.target.values[2]).toBe(3)
  })
})

describe('roles', async () => {
  const table = await tableOf({
    s1: noise(1),
    day: rows.map((row) => `2025-03-${10 + (row % 20)}`),
    s2: noise(2),
    shop: cycle('a', 'b', '', 'a'),
    w: cycle(1, 2, 0, 3),
    part: cycle('train', 'train', 'train', 'test'),
    one: cycle(7),
    y: noise(3),
  })

  test('a date and a column group are each one variable', () => {
    const { features, variables } = build(table, {
      target: 'y',
      columnGroups: [{ name: 'sensor', members: ['s*1', 's2'] }],
    }).dataset
    const membersOf = (name) =>
      variables.find((variable) => variable.name === name).features.map((at) => features[at])
    expect(membersOf('sensor').map(({ name }) => name)).toEqual(['s1', 's2'])
    expect(membersOf('day').map(({ datePart, values }) => [datePart, values[0]])).toEqual([
      ['days', 20157],
      ['weekday', 0],
    ])
  })

  test('weights, groups and marked test rows follow the rows that are used', () => {
    const { dataset, testRows } = build(table, {
      target: 'y',
      weight: 'w',
      group: 'shop',
      testColumn: 'part',
    })
    expect(
      [dataset.tableRows, dataset.weights, dataset.groups, testRows].map((values) => [...values.slice(0, 3)]),
    ).toEqual([
      [0, 1, 3],
      [1, 2, 3],
      [0, 1, 0],
      [2, 5, 8],
    ])
    expect(dataset.variables.map(({ name }) => name)).toEqual(['s1', 'day', 's2'])
  })

  test('a sample is stated and follows the seed', () => {
    const [first, again, other] = [0, 0, 1].map((seed) => build(table, { target: 'y', sampleRows: 60, seed }))
    expect(first.notes.map(withFlags).join()).toContain('sample of 60 rows out of 120')
    expect(again.dataset.tableRows).toEqual(first.dataset.tableRows)
    expect(other.dataset.tableRows).not.toEqual(first.dataset.tableRows)
  })

  test.each([
    [{ target: 'Y' }, 'Did you mean "y"?'],
    [{ target: 'one' }, 'only one value'],
    [{ target: 'day' }, 'holds dates'],
    [{ target: 'shop', task: 'regression' }, 'which regression cannot predict'],
    [{ task: 'classification' }, 'too many for classes'],
    [{ target: 'part', positiveClass: 'tests' }, 'Did you mean "test"?'],
    [{ ignore: ['shops'] }, 'Did you mean "shop"?'],
    [{ ignore: ['s1'], keep: ['s1'] }, 'both kept and ignored'],
    [{ group: 'y' }, 'both the target and the group'],
    [{ time: 'shop' }, 'dates or numbers'],
    [{ weight: 's1' }, 'none below 0'],
    [{ testColumn: 'shop' }, 'Mark test rows'],
    [{ columnGroups: [{ name: 'g', members: ['t*'] }] }, 'No column matches "t*"'],
    [{ repairs: [{ kind: 'row-filter', column: 'w', comparison: '>', value: '3' }] }, 'leaves no row'],
    [
      { repairs: [{ kind: 'row-filter', column: 'part', comparison: '!=', value: 'Test' }] },
      'Did you mean "test"?',
    ],
    [{ repairs: [{ kind: 'valid-range', column: 'shop', min: 0, max: 1 }] }, 'holds no numbers'],
  ])('%j is refused', (setup, message) =>
    expect(() => build(table, { target: 'y', ...setup })).toThrow(message),
  )
})

test('repairs apply in order, are counted, and leave the imported table as it was', async () => {
  const table = await tableOf({
    age: cycle(30, 999, 17, 140),
    job: cycle('a', 'unknown', 'b'),
    y: cycle(1, 2, 3, 4, 1),
  })
  const imported = cellsOf(table)
  const {
    table: repaired,
    dataset,
    notes,
  } = build(table, {
    target: 'y',
    repairs: [
      { kind: 'missing-codes', column: 'age', codes: ['999.0'] },
      { kind: 'valid-range', column: 'age', min: null, max: 120 },
      { kind: 'missing-codes', column: 'job', codes: ['unknown'] },
      { kind: 'merge-classes', column: 'y', classes: ['2', '3', '4'], into: 'rest' },
      { kind: 'row-filter', column: 'age', comparison: '>=', value: '18' },
    ],
  })
  expect(cellsOf(repaired)).toEqual({
    age: cycle(30, null, 17, null),
    job: cycle('a', null, 'b'),
    y: cycle('1', 'rest', 'rest', 'rest', '1'),
  })
  expect([...dataset.tableRows]).toEqual(rows.filter((row) => row % 4 === 0))
  expect(notes.slice(0, 5).map((note) => /\d+ \w+(?=\.$)/.exec(note)[0])).toEqual([
    '30 cells',
    '30 cells',
    '40 cells',
    '72 cells',
    '90 rows',
  ])
  expect(dataset.target.classes).toEqual(['rest', '1'])
  expect(cellsOf(table)).toEqual(imported)
})

test('another file gives the same features, whatever its order and spelling', async () => {
  const { dataset } = build(
    await tableOf({
      zip: cycle('007', '120'),
      kind: cycle('b', 'c', 'a'),
      x: noise(1),
      y: cycle('no', 'yes'),
    }),
    { target: 'y' },
  )
  const later = await tableOf({
    y: ['TRUE', 'FALSE', ''],
    x: [1.5, 2, ''],
    kind: ['c', 'new', 'b'],
    zip: [120, 7, 8],
  })
  expect(makeFeatures(later, dataset.features).map(({ values }) => [...values])).toEqual([
    [1, 0, NaN],
    [2, NaN, 1],
    [1.5, 2, NaN],
  ])
  expect([...makeTarget(later, dataset.target).values]).toEqual([1, 0, NaN])
  await expect(async () =>
    makeFeatures(await tableOf({ x: ['low', 'high'], y: [1, 2] }), dataset.features.slice(2)),
  ).rejects.toThrow('should hold numbers')
})

describe('the checks', () => {
  test.each(range(10))('leave honest columns alone, on seed %i', async (seed) => {
    const x = noise(seed).sort((a, b) => a - b)
    const table = await tableOf({
      sorted: x,
      year: rows.map((row) => 1900 + row),
      salary: draw(seed + 10, (random) => 20_000 + randomIndex(random, 1e6)),
      skewed: noise(seed + 20).map(Math.exp),
      visits: draw(seed + 30, (random) => Math.floor(-4 * Math.log(1 - random()))),
      ticked: draw(seed + 40, (random) => (random() < 0.3 ? 'x' : '')),
      branch: draw(seed + 50, (random) => `b${randomIndex(random, 25)}`),
      y: noise(seed + 60).map((error, row) => x[row] + 0.4 * error),
      label: noise(seed + 70).map((error, row) => Number(x[row] + error > 0)),
    })
    expect(await flagsOf(table, { target: 'y' })).toEqual({})
    expect(await flagsOf(table, { target: 'label' })).toEqual({})
  })

  test('find copies in other units or under other names', async () => {
    const celsius = noise(1)
    const grade = draw(2, (random) => randomIndex(random, 4))
    const table = await tableOf({
      celsius,
      fahrenheit: celsius.map((value) => 32 + 1.8 * value),
      nearly: celsius.map((value, row) => (row === 119 ? value + 0.01 : value)),
      grade,
      letter: grade.map((code) => 'DBCA'[code]),
      serial: shuffle(range(120), createRandom(3)),
    })
    expect(await flagsOf(table)).toEqual({
      fahrenheit: ['duplicate'],
      letter: ['duplicate'],
      serial: ['identifier'],
    })
  })

  test('do not take two measurements of each site for copies', async () => {
    const site = range(120).map((row) => row % 20)
    const area = site.map((code) => 50 + 7 * code)
    const table = await tableOf({
      area,
      staff: site.map((code) => 3 + ((code * 7) % 20)),
      per_area: area.map((value) => 1000 / value),
    })
    expect(await flagsOf(table)).toEqual({ per_area: ['duplicate'] })
  })

  test("find pandas' index in rows that were filtered", async () => {
    const y = noise(1)
    const table = await tableOf({ y, __index_level_0__: y.map((_, row) => 3 * row) })
    expect(await flagsOf(table)).toEqual({ __index_level_0__: ['identifier'] })
  })

  test('find a leak through a gap, a category or a rescaled target', async () => {
    const y = noise(1)
    const table = await tableOf({
      closed: y.map((value, row) => (value > 0.8 ? (row * 37) % 101 : '')),
      reason: y.map((value, row) => (value > 0.8 ? 'ab' : 'cde')[row % 2]),
      cents: y.map((value) => Math.round(100 * value)),
      y,
      lost: y.map((value) => Number(value > 0.8)),
    })
    expect(await flagsOf(table, { target: 'lost', ignore: ['y', 'cents'] })).toEqual({
      closed: ['leak'],
      reason: ['leak'],
    })
    expect(await flagsOf(table, { target: 'y' })).toEqual({ cents: ['leak'] })
  })

  test('suggest repairs that settle what they found', async () => {
    const table = await tableOf({
      pulse: noise(1).map((value, row) => (row % 10 ? Math.round(70 + 9 * value) : 0)),
      income: noise(2).map((value, row) => (row % 20 ? Math.round(500 + 90 * value) : 99999)),
      height: noise(3).map((value, row) => (row === 5 ? 780 : Math.round(170 + 9 * value))),
      town: cycle('Oslo', 'oslo', 'Bergen'),
    })
    const { findings } = await profile(table)
    const repairs = findings.flatMap(({ remedies }) => remedies[0].patch.repairs)
    expect(repairs).toMatchObject([
      { column: 'pulse', codes: ['0'] },
      { column: 'income', codes: ['99999'] },
      { column: 'height', min: null, max: expect.toSatisfy((max) => max > 200 && max < 300) },
      { column: 'town', classes: ['Oslo', 'oslo'] },
    ])
    expect((await profile(table, { repairs })).findings).toEqual([])
  })
})

test('a profile counts every row once', async () => {
  const { columns } = await profile(
    await tableOf({ n: cycle(...range(40)), x: cycle(0.5, '', 2.5, 9), kind: cycle('a', 'b', 'b') }),
  )
  expect(new Set(columns[0].histogram.slice(0, -1).map(({ count }) => count))).toEqual(new Set([9]))
  expect(columns[1]).toMatchObject({ missing: 30, distinct: 3, mean: 4, range: ['0.5', '9'] })
  expect(columns[2].histogram).toEqual([
    { label: 'b', count: 80 },
    { label: 'a', count: 40 },
  ])
})

test.each(examples)('the example $id can be studied, with no false alarm', async ({ id, setup }) => {
  const { table } = await readTable(await exampleFile(id), {})
  const identifier = { churn: 'customer_id', credit: 'applicant' }[id]
  expect(build(table, setup).dataset.variables.length).toBeGreaterThan(1)
  expect(await flagsOf(table, setup)).toEqual(identifier ? { [identifier]: ['identifier'] } : {})
})
