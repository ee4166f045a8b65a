import { describe, expect, test } from 'vitest'
import { range } from '../../src-main/compute/statistics.ts'
import { build, tableOf } from '../support/tables.ts'

const rows = range(90)
const x = rows.map(Math.sin)
const spread = rows.map((row) => 5 + ((37 * row) % 83))
const terms = rows.map((row) => 12 * (1 + (row % 4)))
const cycle = (...values) => rows.map((row) => values[row % values.length])
const targetOf = async (columns, setup) => build(await tableOf({ x, ...columns }), setup).dataset.target

describe('the event', () => {
  test.each([
    ['status', [1, 0, 0], '1'],
    ['status', [2, 1, 2], '2'],
    ['outcome', ['Dead', 'Dead', 'Alive'], 'Dead'],
    ['outcome', ['censored', 'left', 'left'], 'left'],
    ['relapsed', ['yes', 'no'], 'yes'],
    ['censored', [1, 0, 0], '0'],
    ['is_alive', ['TRUE', 'FALSE'], 'FALSE'],
    ['event', [1], '1'],
  ])('in %s with the values %j is %s', async (name, values, expected) => {
    const { extras } = await targetOf({ t: spread, [name]: cycle(...values) }, { target: 't', event: name })
    expect([...extras.event]).toEqual(cycle(...values).map((value) => Number(String(value) === expected)))
  })

  test.each([
    ['cens', [0, 1]],
    ['outcome', ['A', 'B']],
  ])('in %s with the values %j must be named', async (name, values) => {
    const [columns, setup] = [
      { t: spread, [name]: cycle(...values) },
      { target: 't', event: name },
    ]
    await expect(targetOf(columns, setup)).rejects.toThrow(`Which value of "${name}" is the event`)
    const { extras } = await targetOf(columns, { ...setup, positiveClass: String(values[0]) })
    expect([...extras.event]).toEqual(cycle(1, 0))
  })
})

test.each([
  [{ t: spread.with(3, 0).with(8, -2) }, {}, '"t" is 0 or less in rows 3 and 8. Correct the file'],
  [{ e: cycle(0) }, {}, 'There are no events at all: "e" is "0" in all 90 rows'],
  [{ e: cycle(0, 1).with(7, 2) }, {}, 'has 3 values ("0", "1" and "2"), the rarer in row 7'],
  [{}, { event: null, task: 'survival' }, 'Survival needs the column'],
  [{}, { task: 'regression' }, 'Only the task survival takes an event'],
  [{}, { horizon: 400 }, 'to the longest follow-up, 87'],
  [{}, { positiveClass: 'dead' }, 'has no value "dead"'],
  [{}, { otherTargets: ['x'] }, 'Several targets cannot share an event'],
])('bad survival input is refused: %#', (columns, setup, words) =>
  expect(
    targetOf({ t: spread, e: cycle(0, 1), ...columns }, { target: 't', event: 'e', ...setup }),
  ).rejects.toThrow(words),
)

test('rows without an event are left out, and the horizon is the median follow-up', async () => {
  const target = await targetOf(
    { t: rows.map((row) => row + 1), e: cycle(0, 1).with(89, '') },
    { target: 't', event: 'e' },
  )
  expect([target.values.length, target.constants]).toEqual([89, { horizon: 45 }])
})

describe('the question', () => {
  const [flags, counts] = [cycle(0, 1, 0), cycle(0, 0, 1, 0, 2)]
  const years = spread.map((days) => days / 100)

  test.each([
    [{ time: spread, status: cycle(1, 2) }, 'status'],
    [{ time: spread, DEATH_EVENT: flags }, 'time'],
    [{ futime: spread, fustat: flags }, 'fustat'],
    [{ OS_MONTHS: terms, OS_STATUS: cycle('0:LIVING', '1:DECEASED') }, 'OS_STATUS'],
    [{ days_to_event: spread, event: flags }, 'event'],
    [{ months_followed: spread, relapsed: flags }, 'relapsed'],
    [{ years_of_follow_up: spread, died: flags }, 'died'],
    [{ exposure: years, claims: counts }, 'claims'],
    [{ person_years: spread, cases: counts }, 'cases'],
  ])('is asked, and each answer lifts it: %#', async (columns, target) => {
    const { answers } = await targetOf(columns, { target }).catch((error) => error)
    const [yes, no] = await Promise.all(answers.map(({ patch }) => targetOf(columns, { target, ...patch })))
    expect(Object.values(yes.sources)).toHaveLength(1)
    expect([no.name, no.sources]).toEqual([target, undefined])
  })

  test.each([
    [{ tenure: spread, churn: flags }, 'churn'],
    [{ Time: terms, Status: flags }, 'Status'],
    [{ Time: spread, Status: cycle('good', 'bad') }, 'Status'],
    [{ duration: spread, status: flags }, 'status'],
    [{ time: years, visits: counts }, 'visits'],
    [{ sun_exposure: years, moles: counts }, 'moles'],
    [{ exposure: flags, cases: counts }, 'cases'],
    [{ time: spread, event: flags, weight: years }, 'weight'],
  ])('is not asked: %#', async (columns, target) =>
    expect((await targetOf(columns, { target })).name).toBe(target),
  )
})
