import { describe, expect, test } from 'vitest'
import { packagePath } from '../../src-main/compute/locations.ts'
import { createRandom, randomIndex, randomNormal, shuffle } from '../../src-main/compute/random.ts'
import { range } from '../../src-main/compute/statistics.ts'
import { addedSettings } from '../../src-main/store/added-settings.ts'
import { readTableFile } from '../../src-main/table/read/index.ts'
import { makeFolds, outerFolds } from '../../src-main/table/splits.ts'
import { notesOf, studyOf, tableOfRows } from '../support/tables.ts'

const readCase = async (name) =>
  (await readTableFile(packagePath('test', 'fixtures', 'cases', `${name}.csv`))).table
const random = createRandom(1)
const normal = () => randomNormal(random).toFixed(3)
const coin = (chance = 0.5) => Number(random() < chance)
const columns = (count, draw) => Object.fromEntries(range(count).map((at) => [`x${at}`, draw(at)]))
const draws = (count, draw) => range(count).map(draw)
const times = (count, row) => draws(count, () => row)
const shared = (first, second) => new Set(first).intersection(new Set(second)).size

describe('copies', () => {
  const noise = () => ({ ...columns(4, normal), y: coin() })

  test.each(
    Object.entries({
      'an upsampled class': () =>
        draws(400, (at) => times(at < 40 ? 9 : 1, { ...noise(), y: Number(at < 40) })),
      'a few copies of a rare class': () =>
        draws(4000, (at) => times(at < 12 ? 3 : 1, { ...noise(), y: Number(at < 12) })),
      'a join': () => draws(200, () => times(1 + randomIndex(random, 3), { ...noise(), y: normal() })),
      'a join that brings columns': () =>
        draws(200, () => times(3, noise()).map((row) => ({ ...row, paid: normal(), by: coin() }))),
      'a join that brings most of the columns': () =>
        draws(200, () => times(3, noise()).map((row) => ({ ...columns(10, normal), ...row }))),
      'three rows upsampled to half of the table': () =>
        draws(303, (at) => times(at < 3 ? 100 : 1, { ...noise(), y: Number(at < 3) })),
      'one measurement among categories': () =>
        draws(200, () => times(2, { a: normal(), ...columns(3, () => coin()), y: coin() })),
      'many yes/no columns': () => draws(200, () => times(3, { ...columns(18, () => coin()), y: coin() })),
    }),
  )('from %s stay on one side, and all are used at full weight', async (_, draw) => {
    const rows = shuffle(
      draw().flatMap((copies, source) => copies.map((row) => ({ row, source }))),
      random,
    )
    const table = await tableOfRows(rows.map(({ row }) => row))
    const { all, working, sealed } = studyOf(table, { target: 'y' })
    const sourcesOf = (tableRows) => Array.from(tableRows, (row) => rows[row].source)
    expect([working.rows + sealed.rows, all.weights]).toEqual([rows.length, null])
    expect(shared(sourcesOf(working.tableRows), sourcesOf(sealed.tableRows))).toBe(0)
    for (const fold of makeFolds(working, 5, 0))
      expect(
        shared(...[fold.train, fold.test].map((side) => sourcesOf(side.map((at) => working.tableRows[at])))),
      ).toBe(0)
    expect(studyOf(table, { target: 'y', autoGroup: false }).all.groups).toBeNull()
  })

  test.each(
    Object.entries({
      'a few yes/no columns': () => ({ ...columns(5, () => coin()), y: coin() }),
      'a dozen rare symptoms': () => ({ ...columns(12, () => coin(0.1)), y: coin(0.1) }),
      'symptoms that go together': () => {
        const y = coin()
        return { ...columns(14, () => y ^ coin(0.08)), y }
      },
      'a rule without noise': () => {
        const row = columns(8, () => coin())
        return { ...row, y: row.x0 ^ row.x1 }
      },
      'ages and grades': () => ({
        age: 18 + randomIndex(random, 60),
        ...columns(3, () => randomIndex(random, 5)),
        y: coin(),
      }),
      'idle customers': () => {
        const isActive = coin(0.8)
        const spent = columns(6, () => isActive * Math.abs(normal()))
        return { plan: randomIndex(random, 4), area: randomIndex(random, 5), ...spent, y: isActive * coin() }
      },
      'a rule on one thing in two forms': () => {
        const age = 18 + randomIndex(random, 70)
        return { age, born: 2025 - age, ...columns(4, normal), y: Number(age >= 65) }
      },
      'products with their traits': () => {
        const kind = randomIndex(random, 60)
        const traits = { price: 7 * kind, size: kind % 11, weight: kind % 23 }
        return { ...traits, ...columns(4, normal), y: (kind % 2) ^ coin(0.1) }
      },
      'replicates of a design': (at) => ({ a: at % 5, b: at % 7, c: at % 3, y: normal() }),
    }),
  )('are not seen in %s', async (_, draw) => {
    for (const rows of [150, 600, 3000])
      expect(studyOf(await tableOfRows(draws(rows, draw)), { target: 'y' }).repeats.copies).toBeNull()
  })

  test('that a test column splits are counted, and the column is obeyed', async () => {
    const rows = draws(100, noise).flatMap((row, at) =>
      [0, Number(at < 30)].map((part) => ({ ...row, part })),
    )
    const study = studyOf(await tableOfRows(rows), { target: 'y', testColumn: 'part' })
    expect(notesOf(study.doubts)).toContain('30 of the 30 sealed rows are copies of working rows')
  })
})

describe('repeated people', () => {
  const visitsOf = (people, visits, draw) =>
    tableOfRows(
      shuffle(
        range(people).flatMap((at) => {
          const own = { a: normal(), b: normal(), y: normal() }
          return draws(visits(at), () => ({ x: normal(), ...draw(at, own) }))
        }),
        random,
      ),
    )

  test.each([
    ['patientID', 80, () => 4, (at) => ({ patientID: 1000 + at, y: normal() })],
    ['id', 80, () => 3, (at) => ({ id: at, y: normal() })],
    ['customer', 300, (at) => (at % 5 ? 1 : 3), (at) => ({ customer: `C${at}`, y: normal() })],
    ['subj', 80, () => 4, (at) => ({ subj: at, y: normal() })],
    ['Kundennummer', 80, () => 4, (at, own) => ({ Kundennummer: 5000 + at, ...own })],
    ['Kunde', 80, () => 4, (at, own) => ({ Kunde: `K${at}`, ...own })],
  ])('are grouped by %s', async (name, ...shape) => {
    const table = await visitsOf(...shape)
    const { working, sealed, repeats, all } = studyOf(table, { target: 'y' })
    expect([repeats.group, shared(working.groups, sealed.groups)]).toEqual([name, 0])
    expect(all.variables.map((variable) => variable.name)).not.toContain(name)
    const loose = studyOf(table, { target: 'y', autoGroup: false })
    expect([loose.all.groups, notesOf(loose.doubts)]).toEqual([null, expect.stringContaining(name)])
  })

  test.each([
    ['the size of a household', 12, () => 40, (at) => ({ household: 1 + at, y: normal() })],
    ['a school subject', 14, () => 40, (at) => ({ subject: 'abcdefghijklmn'[at].repeat(4), y: normal() })],
    [
      'a town with its traits',
      25,
      () => 40,
      (at, own) => ({ town: `T${at}`, ...own, y: Number(own.y) + normal() / 2 }),
    ],
    ['a product', 60, () => 10, (at, { y }) => ({ product_id: at, y: Number(y) + normal() / 2 })],
  ])('are not seen in %s', async (_, ...shape) => {
    expect(studyOf(await visitsOf(...shape), { target: 'y' }).all.groups).toBeNull()
  })
})

describe('a panel', () => {
  const setup = { target: 'y', time: 'date', group: 'customer' }
  const isLater = ({ working, sealed }) => Math.min(...sealed.times) > Math.max(...working.times)

  test.each(['monthly-panel', 'visits'])('%s is tested on later rows, or on new customers', async (name) => {
    const table = await readCase(name)
    const later = studyOf(table, setup)
    expect([later.working.rows + later.sealed.rows, isLater(later), later.doubts]).toEqual([
      table.rows,
      true,
      [],
    ])
    expect(later.sealed.rows).toBeGreaterThanOrEqual(100)

    const fresh = studyOf(table, { ...setup, testOn: 'new-groups' })
    const { working, sealed } = fresh
    expect([shared(working.groups, sealed.groups), isLater(fresh), sealed.rows > 60]).toEqual([0, true, true])
    expect(notesOf(fresh.doubts)).toContain(
      `${table.rows - working.rows - sealed.rows} of the ${table.rows} rows`,
    )
    for (const { train, test } of [...makeFolds(working, 5, 0), ...outerFolds(working, 5, 0)]) {
      const sides = (values) => [train, test].map((side) => Array.from(side, (row) => values[row]))
      const [before, after] = sides(working.times)
      expect([shared(...sides(working.groups)), Math.max(...before) < Math.min(...after)]).toEqual([0, true])
    }
  })

  test('of a saved project keeps its split, which is now told', async () => {
    const { working, sealed, doubts, all } = studyOf(await readCase('monthly-panel'), {
      ...setup,
      ...addedSettings,
    })
    expect([working.rows, sealed.rows, all.variables.length]).toEqual([100, 2, 2])
    expect(notesOf(doubts)).toContain('500 of the 602 rows')
  })

  test('tells of groups that a test column splits, and of ties in time', async () => {
    const table = await readCase('visits')
    for (const group of ['customer', null])
      expect(notesOf(studyOf(table, { target: 'y', group, testColumn: 'part' }).doubts)).toContain(
        'splits 50 of the 60',
      )
    expect(notesOf(studyOf(table, { target: 'y', time: 'year' }).doubts)).toContain('45.5% and not the 20%')
  })
})
