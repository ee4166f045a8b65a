import { describe, expect, test } from 'vitest'
import { createRandom, randomIndex, randomNormal, randomPoisson } from '../../src-main/compute/random.ts'
import { range } from '../../src-main/compute/statistics.ts'
import { keptTask } from '../../src-main/store/format-2/task.ts'
import { defaultSetup } from '../../src-shared/setup.ts'
import { build, tableOf } from '../support/tables.ts'

const random = createRandom(5)
const draw = (value: (row: number) => unknown) => range(400).map(value)
const among = (...values: unknown[]) => draw(() => values[randomIndex(random, values.length)])
const normal = () => randomNormal(random)

async function read(y: unknown[], setup = {}, others = {}, name = 'y') {
  const table = await tableOf({ x: y.map(() => random()), [name]: y, ...others })
  return build(table, { target: name, ...setup })
}

describe('the default task', () => {
  test.each([
    ['y', '0 and 1', 'classification', among(0, 1)],
    ['label', 'digits', 'classification', among(0, 1, 2, 3, 4)],
    ['y', 'colours', 'classification', among('red', 'green', 'blue')],
    ['y', '-1, 0 and 1', 'classification', among(-1, 0, 1)],
    ['y', 'rare events', 'count', draw((row) => (row === 0 ? 2 : randomPoisson(random, 0.2)))],
    ['y', 'visits with a long tail', 'count', draw(() => randomPoisson(random, 4 * Math.exp(normal())))],
    ['numRooms', '1 to 5', 'count', among(1, 2, 3, 4, 5)],
    ['y', '1 to 5', 'ordinal', among(1, 2, 3, 4, 5)],
    ['y', '0 to 10, evenly', 'ordinal', among(...range(11))],
    ['y', 'low to high', 'ordinal', among('High', 'low', 'Medium')],
    ['y', 'prices', 'regression', draw(() => Math.round(2e5 * Math.exp(0.3 * normal())))],
    ['y', 'ages', 'regression', draw(() => 18 + randomIndex(random, 60))],
    ['y', 'exp(3z)', 'amount', draw(() => Math.exp(3 * normal()))],
    [
      'y',
      'whole costs, mostly 0',
      'amount',
      draw(() => (random() < 0.8 ? 0 : Math.round(900 * Math.exp(1.5 * normal())))),
    ],
    ['y', 'a long tail and a loss', 'regression', draw((row) => (row === 0 ? -1 : Math.exp(3 * normal())))],
  ])('of %s holding %s is %s', async (name, _, task, values) => {
    const { target } = (await read(values, {}, {}, name)).dataset
    expect(target.task).toBe(task)
    expect(target.reason).toMatch(/^its? /)
  })

  test('gives way to a named one, an exposure or an order', async () => {
    const taskUnder = async (setup) =>
      (await read(among(1, 2, 3), setup, { years: among(1, 2) })).dataset.target.task
    expect(await taskUnder({ task: 'regression' })).toBe('regression')
    expect(await taskUnder({ exposure: 'years' })).toBe('count')
    expect(await taskUnder({ order: ['3', '2', '1'] })).toBe('ordinal')
    await expect(taskUnder({ task: 'amount', exposure: 'years' })).rejects.toThrow(
      'Only the task count takes an exposure',
    )
  })

  test.each([
    [among(1, 2, 3), 'classification'],
    [draw(() => randomPoisson(random, 4 * Math.exp(normal()))), 'regression'],
    [draw(() => Math.exp(3 * normal())), 'regression'],
    [among('low', 'medium', 'high'), 'classification'],
    [draw(normal), null],
  ])('does not replace the task of a project of format 1 (%#)', async (y, task) => {
    const table = await tableOf({ x: draw(normal), y })
    expect(keptTask(table, { ...defaultSetup, target: 'y' })).toBe(task)
  })
})

describe('grades', () => {
  const gradesOf = async (values, order: string[] = []) =>
    (await read(among(...values), { task: 'ordinal', order })).dataset.target.classes

  test('take their order from their words, their numbers or the analyst', async () => {
    expect(await gradesOf(['Agree', 'strongly_disagree', 'Neutral'])).toEqual([
      'strongly_disagree',
      'Neutral',
      'Agree',
    ])
    expect(await gradesOf(['Stage IV', 'Stage I', 'Stage III'])).toEqual(['Stage I', 'Stage III', 'Stage IV'])
    expect(await gradesOf([10, 9, 2])).toEqual(['2', '9', '10'])
    expect(await gradesOf(['AA', 'B', 'A'], ['C', 'B', 'A', 'AA'])).toEqual(['B', 'A', 'AA'])
  })

  test.each([
    [[], 'order of the grades of "y" is not known'],
    [['bronze', 'silvr', 'gold'], /leaves out "silver".*Did you mean "silver"/],
    [['bronze', 'silver', 'gold', 'bronze'], 'names "bronze" twice'],
  ])('refuse the order %j', async (order, text) => {
    await expect(gradesOf(['gold', 'silver', 'bronze'], order)).rejects.toThrow(text)
  })
})

describe('a count', () => {
  const counts = draw((row) => row % 3)
  const years = draw(() => 0.5)
  const exposed = (y, exposure) => read(y, { exposure: 'years' }, { years: exposure })

  test('has its exposure beside it and not as a feature, and leaves out rows that were never at risk', async () => {
    const { dataset, notes } = await exposed(counts, years.with(0, 0).with(1, '').with(2, 2))
    expect(dataset.variables.map(({ name }) => name)).toEqual(['x'])
    expect([dataset.rows, dataset.target.values[0], dataset.target.extras?.exposure[0]]).toEqual([398, 2, 2])
    expect(notes).toContain('Left out 2 rows without a value above 0 for the exposure "years".')
  })

  test.each([
    [
      counts.with(4, -1).with(9, -2),
      years,
      '"y" is negative in rows 4 and 9, and no count can be. Correct it',
    ],
    [counts, years.with(7, 0), '"years" is 0 in row 7, where "y" counts events. Correct it'],
    [counts, years.with(3, -1), '"years" is negative in row 3'],
    [counts, among('long', 'short'), 'must hold numbers'],
    [draw(() => 0), years, '"y" counts no events at all'],
    [among('few', 'many', 'none'), years, 'which a model of counts cannot predict'],
  ])('is refused where it cannot be one (%#)', async (y, exposure, text) => {
    await expect(exposed(y, exposure)).rejects.toThrow(text)
  })
})
