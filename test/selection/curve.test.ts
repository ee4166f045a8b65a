import { describe, expect, test } from 'vitest'
import { mean, range } from '../../src-main/compute/statistics.ts'
import { normalColumns, openTable, smallTable } from './tables.ts'

const numbered = (count) => range(count).map((column) => `x${column}`)
const pointsOf = ({ start, steps }) => [start, ...steps.map(({ after }) => after)]
const quick = { shapley: 'off' }

/** Each column has two thirds of the effect of the one before. */
function fadingTable(rows) {
  const { noise, ...columns } = normalColumns([...numbered(8), 'noise'], rows, 5)
  const y = noise.map(
    (value, row) => value + numbered(8).reduce((sum, name, at) => sum + columns[name][row] / 1.5 ** at, 0),
  )
  return { ...columns, y }
}

describe('the curve', () => {
  test('finds nothing in noise, where the rows that chose the columns would', async () => {
    const table = normalColumns([...numbered(100), 'y'], 70, 8)
    const { branch } = await (await openTable(table, { ...quick, learner: 'linear' })).select()
    const points = pointsOf(branch)
    expect(mean(points.map(({ r2 }) => r2))).toBeLessThan(0.02)
    expect(mean(points.map(({ r2, optimistic }) => optimistic - r2))).toBeGreaterThan(0.02)
    expect(branch).toMatchObject({ optimism: null, recommendation: { verdict: 'nothing-predicts' } })
    expect(branch.kept).toHaveLength(1)
  })

  test('lets each fold choose for itself where totals need refits too', async () => {
    const { noise, ...columns } = normalColumns([...numbered(6), 'noise'], 80, 8)
    const y = noise.map((value, row) => 3 * columns.x0[row] + value)
    const { act } = await openTable({ ...columns, y }, { ...quick, learner: 'tree' })
    await act('start')
    await act('run', { until: 'end' })
    const { survival } = await act('goTo', { position: 4 })
    expect(survival[0]).toEqual({ name: 'x0', share: 1 })
    expect(survival.length).toBeGreaterThan(2)
  })

  test('is the same step by step as in one run, and says when steps by hand bear on it', async () => {
    const table = smallTable()
    const { branch } = await (await openTable(table, quick)).select()
    const { call } = await openTable(table, quick)
    await call('selection.start', {})
    await call('selection.remove', {})
    const [stepped] = (await call('selection.remove', {})).branches
    expect(pointsOf(stepped).map(({ r2 }) => r2)).toEqual(
      pointsOf(branch)
        .slice(0, 3)
        .map(({ r2 }) => r2),
    )
    expect(stepped.optimism).toBeNull()

    const strongest = stepped.suggestion.candidates.at(-1).name
    const [byHand] = (await call('selection.remove', { columns: [strongest] })).branches
    expect(byHand.optimism).toBe('by-hand')
    expect(byHand.survival.map(({ name }) => name)).not.toContain(strongest)
  })
})

describe('the stops', () => {
  test('best gives up little, lean keeps fewer, and a tolerance overrides both', async () => {
    const { call, select } = await openTable(fadingTable(200), { ...quick, learner: 'linear' })
    const { branch } = await select()
    const { stops, position, bestPosition, text } = branch.recommendation
    expect(position).toBe(stops.best.position)
    expect(stops.best.loss.value).toBeLessThan(0.03 * pointsOf(branch)[bestPosition].r2)
    expect(stops.lean.columns).toBeLessThan(stops.best.columns)
    expect(text).toContain(`The lean stop keeps ${stops.lean.columns}, and may cost up to`)

    const stopUnder = async (setup) => {
      await call('project.configure', setup)
      return (await call('selection.get', {})).branches[0].recommendation
    }
    expect((await stopUnder({ stop: 'lean' })).position).toBe(stops.lean.position)
    expect((await stopUnder({ tolerance: 1 })).kept).toEqual(['x0'])
  })

  test('survival is certain for a column that matters, and each fold keeps one of two that are alike', async () => {
    const { a, shared, u, v, noise } = normalColumns(['a', 'shared', 'u', 'v', 'noise'], 300, 2)
    const twin = (own) => shared.map((value, row) => value + 0.05 * own[row])
    const y = noise.map((value, row) => a[row] + shared[row] + value)
    const { branch } = await (await openTable({ a, b: twin(u), c: twin(v), y }, quick)).select()
    const shares = Object.fromEntries(branch.finalSurvival.map(({ name, share }) => [name, share]))
    expect(branch.kept).toHaveLength(2)
    expect(shares.a).toBe(1)
    expect((shares.b ?? 0) + (shares.c ?? 0)).toBeCloseTo(1, 12)
  })
})
