import { describe, expect, test } from 'vitest'
import { mistakesIn, plantedTable } from '../../bench/support/planted.ts'
import { range } from '../../src-main/compute/statistics.ts'
import { normalColumns, openTable, smallTable } from './tables.ts'

const numbered = (count) => range(count).map((column) => `x${column}`)
const r2Of = ({ metrics }) => metrics.find(({ metric }) => metric === 'r2')

describe('what a selection finds', () => {
  test("exactly the planted columns of Friedman's function, with its XOR pair and one of two near copies", async () => {
    const { holdout } = await (
      await openTable(plantedTable('friedman', 0), { shapley: 'off' })
    ).select({ race: true })
    expect(mistakesIn('friedman', holdout.kept)).toEqual({ missed: [], extra: [] })
  })

  test('an XOR pair that screening lost comes back', async () => {
    const { noise, ...columns } = normalColumns([...numbered(120), 'noise'], 400, 3)
    const y = noise.map((value, row) => Math.sign(columns.x7[row] * columns.x90[row]) + 0.5 * value)
    const { holdout, branch } = await (
      await openTable({ ...columns, y }, { shapley: 'off', learner: 'tree' })
    ).select({ race: true })
    expect(branch.steps[0].kind).toBe('screened')
    expect(branch.steps.flatMap(({ returned }) => returned)).toContain('x90')
    expect(branch.recommendation).toMatchObject({ kept: ['x7', 'x90'], verdict: 'clear' })
    expect(r2Of(holdout).kept.value).toBeGreaterThan(0.5)
  })

  test('a path that is walked step by step is final only if it misses no pair', async () => {
    const { noise, ...columns } = normalColumns([...numbered(12), 'noise'], 300, 3)
    const xor = noise.map((value, row) => Math.sign(columns.x3[row] * columns.x8[row]) + 0.3 * value)
    async function walked(y) {
      const setup = { shapley: 'off', learner: 'tree', estimator: 'linear', folds: 2 }
      const { act } = await openTable({ ...columns, y }, setup)
      let branch = await act('start')
      while (!branch.atEnd) branch = await act('remove')
      return branch.recommendation
    }
    // The linear estimator cannot see the pair, and drops it.
    expect(await walked(xor)).toMatchObject({ provisional: true })
    expect(await walked(columns.x0)).toMatchObject({ kept: ['x0'], provisional: false })
  })

  test.each(['boosted', 'linear'])(
    'nothing, by a %s learner in 60 rows of 500 noise columns',
    async (learner) => {
      const table = normalColumns([...numbered(500), 'y'], 60, 4)
      const { holdout, branch } = await (await openTable(table, { learner })).select({ race: true })
      expect(branch.steps.at(-1).after.columns).toBe(1)
      expect(branch.recommendation.verdict).not.toBe('clear')
      expect(holdout.predicts).toBe(false)
      expect(holdout.text).toContain('Nothing predicts the target')
      expect(r2Of(holdout).kept.low).toBeLessThan(0)
    },
  )

  test('that it cannot tell, when the rows are few', async () => {
    const verdicts = []
    for (const seed of range(8)) {
      const table = await openTable(smallTable(seed, 20), { learner: 'linear', shapley: 'off' })
      verdicts.push((await table.select()).branch.recommendation.verdict)
    }
    expect(verdicts).toContain('inconclusive')
  })

  test('the same in any order of columns', async () => {
    const table = smallTable()
    const reversed = Object.fromEntries(Object.entries(table).reverse())
    const one = await (await openTable(table)).select()
    expect((await (await openTable(reversed)).select()).branch.steps).toEqual(one.branch.steps)
  })

  test('the same whatever the sealed rows hold', async () => {
    const table = { ...smallTable(), sealed: range(400).map((row) => Number(row >= 300)) }
    const spoilt = { ...table, y: table.y.map((y, row) => (row < 300 ? y : 5 * table.idle1[row])) }
    const [clean, other] = [
      await (await openTable(table, { testColumn: 'sealed', learner: 'linear' })).select(),
      await (await openTable(spoilt, { testColumn: 'sealed', learner: 'linear' })).select(),
    ]
    expect(other.branches).toEqual(clean.branches)
    expect([clean.holdout.predicts, other.holdout.predicts]).toEqual([true, false])
  })
})
