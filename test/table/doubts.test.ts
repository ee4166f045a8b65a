import { describe, expect, test } from 'vitest'
import { packagePath } from '../../src-main/compute/locations.ts'
import { createRandom, randomIndex, randomNormal, shuffle } from '../../src-main/compute/random.ts'
import { range } from '../../src-main/compute/statistics.ts'
import { pairedInterval } from '../../src-main/evaluation/intervals.ts'
import { areNeighboursAlike } from '../../src-main/table/neighbours.ts'
import { readTableFile } from '../../src-main/table/read/index.ts'
import { wildValuesOf } from '../../src-main/table/wild-values.ts'
import { datasetOf } from '../support/datasets.ts'
import { flagsOf, notesOf, readContents, studyOf, tableOfRows } from '../support/tables.ts'

const readCase = async (name) =>
  (await readTableFile(packagePath('test', 'fixtures', 'cases', `${name}.csv`))).table
const random = createRandom(2)
const normal = () => randomNormal(random)
const draws = (count, draw) => range(count).map(draw)

describe('wild values', () => {
  const wildIn = (values) => wildValuesOf(datasetOf({}, values).target)?.places

  test.each([[[100]], [[-9999]], [[1e9, 500, -300]]])('%j are found', (wild) => {
    for (const rows of [100, 1000])
      expect(wildIn([...wild, ...draws(rows, () => 3 * normal())])).toEqual(range(wild.length))
  })

  test.each(
    Object.entries({
      lognormal: () => Math.exp(2 * normal()),
      Pareto: () => 1 / (1 - random()),
      Cauchy: () => normal() / normal(),
      'rare claims': () => (random() < 0.05 ? Math.exp(normal()) : 0),
    }),
  )('a %s tail is hardly ever wild', (_, draw) => {
    expect(draws(200, () => wildIn(draws(500, draw))).filter(Boolean).length).toBeLessThanOrEqual(2)
  })

  test('are limited in the working rows alone, and make no amount of a number', async () => {
    const rows = draws(300, (at) => ({ x: normal(), y: at < 2 ? 1e6 : 20 + normal(), part: at % 2 }))
    const table = await tableOfRows(rows)
    const { working, sealed } = studyOf(table, { target: 'y', testColumn: 'part' })
    const next = Math.max(...rows.slice(2).map(({ y }) => y))
    expect([working.target.task, working.target.values[0], sealed.target.values[0]]).toEqual([
      'regression',
      next,
      1e6,
    ])
    expect(
      studyOf(table, { target: 'y', testColumn: 'part', limitWild: false }).working.target.values[0],
    ).toBe(1e6)
  })

  test.each([1e160, -1e160, 1e-160])('a target near %d is refused with its cause', async (scale) => {
    const table = await tableOfRows(draws(50, () => ({ x: normal(), y: scale * normal() })))
    expect(() => studyOf(table, { target: 'y' })).toThrow(/"y" reaches .* squared errors are too/)
  })
})

test.each([2, 4])('intervals hold their level under weights of exp(%i z)', (spread) => {
  const covers = draws(400, () => {
    const weights = Float64Array.from(draws(200, () => Math.exp(spread * normal())))
    const rows = { rows: 200, weights, groups: null, times: null }
    const { low, high } = pairedInterval(rows, Float64Array.from(draws(200, normal)), 0.9)
    return low < 0 && high > 0
  })
  expect(covers.filter(Boolean).length / 400).toBeGreaterThan(0.87)
})

describe('neighbouring rows', () => {
  const areAlike = (rows) => {
    const column = (name) => rows.map((row) => row[name])
    return areNeighboursAlike(
      datasetOf({ a: column('a'), b: column('b'), kind: column('kind') }, column('y')),
    )
  }
  const plain = draws(400, () => {
    const [a, kind] = [normal(), randomIndex(random, 4)]
    return { a, b: normal(), kind: 'pqrs'[kind], y: a + 3 * kind + normal() }
  })
  const byTarget = plain.toSorted((first, second) => second.y - first.y)
  const byKind = (rows) => rows.toSorted((first, second) => first.kind.localeCompare(second.kind))
  const inClasses = (rows) => rows.map((row) => ({ ...row, y: row.y > 4 ? 'yes' : 'no' }))

  test('are alike in random walks', () => {
    const at = { a: 0, b: 0, y: 4 }
    const walks = plain.map(({ kind }) => ({
      kind,
      a: (at.a += normal()),
      b: (at.b += normal()),
      y: (at.y += normal()),
    }))
    expect([walks, inClasses(walks), shuffle([...walks], random)].map(areAlike)).toEqual([true, true, false])
  })

  test.each(
    Object.entries({
      'the target': byTarget,
      'the class': inClasses(byTarget),
      'the target, with a few rows added': [...byTarget.filter((_, at) => at % 40), ...plain.slice(0, 10)],
      'a measurement': plain
        .map((row) => ({ ...row, y: row.a ** 2 + row.b / 3 }))
        .sort((first, second) => first.a - second.a),
      'a category': byKind(plain),
      'a category and then the target': byKind(byTarget),
    }),
  )('are not alike for being sorted by %s', (_, rows) => expect(areAlike(rows)).toBe(false))
})

describe('the checks', () => {
  test('find -999 in every column that has it, and repair nothing', async () => {
    const { doubts, all } = studyOf(await readCase('missing-codes'), { target: 'churn' })
    const found = doubts.filter(({ kind }) => kind === 'missing-code')
    expect(found.map(({ columns }) => columns)).toEqual([['age', 'income', 'rating', 'children', 'balance']])
    expect(notesOf(found).match(/25 cells/g)).toHaveLength(5)
    expect(all.features[0].values.filter((value) => value === -999)).toHaveLength(25)
  })

  test('find codes among the values and on short scales, but not in prices, ages or scores', async () => {
    const coded = (code, value) => (random() < 0.05 ? code : value)
    const rows = draws(600, () => ({
      change: coded(-999, Math.round(3000 * normal())),
      agree: coded(99, 1 + randomIndex(random, 5)),
      rooms: coded(-9, randomIndex(random, 5)),
      tier: [9, 19, 49, 99][randomIndex(random, 4)],
      age: 18 + randomIndex(random, 82),
      vote: randomIndex(random, 3) - 1,
      margin: Math.round(60 * normal()),
    }))
    const flags = await flagsOf(await tableOfRows(rows))
    expect(flags).toEqual({ change: ['missing-code'], agree: ['missing-code'], rooms: ['missing-code'] })
  })

  test('find a date that leaks by being filled, and no other', async () => {
    const day = () => `2024-03-${10 + randomIndex(random, 20)}`
    const rows = draws(400, (at) => {
      const left = at % 4 === 0
      return {
        mostly: left && random() < 0.7 ? day() : '',
        ends: left ? day() : '2999-12-31',
        renewed: left ? '' : day(),
        called: random() < (left ? 0.6 : 0.2) ? day() : '',
        joined: day(),
        y: Number(left),
      }
    })
    const flags = await flagsOf(await tableOfRows(rows), { target: 'y' })
    expect(flags).toEqual({ mostly: ['leak'], ends: ['leak'], renewed: ['leak'] })
  })

  test("leave out pandas' shuffled index, but not the first column of a file without names", async () => {
    const table = await readCase('pandas-index-after-sample')
    expect(await flagsOf(table, { target: 'churn' })).toEqual({ column1: ['identifier'] })
    const lines = draws(60, () => [randomIndex(random, 1e5), normal(), normal()].join())
    expect(await flagsOf((await readContents(lines.join('\n'), { header: false })).table)).toEqual({})
  })
})
