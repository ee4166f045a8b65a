import { describe, expect, test } from 'vitest'
import { range, sum } from '../../src-main/compute/statistics.ts'
import { shapleyEffects } from '../../src-main/importance/shapley.ts'
import { learnerNamed } from '../../src-main/learners/learners.ts'
import { compareSubgroups, scoreWithInterval } from '../../src-main/evaluation/comparison.ts'
import { agreementOf } from '../../src-main/selection/resampling.ts'
import { createProblem } from '../../src-main/selection/problem.ts'
import { sampleShapleyOf } from '../../src-main/selection/shapley-forecast.ts'
import { survivalTable } from '../../src-shared/present/selection-stop.ts'
import { defaultSetup } from '../../src-shared/setup.ts'
import { datasetOf } from '../support/datasets.ts'
import { createRun } from '../support/run.ts'
import { activeIn, normalColumns, openTable, smallTable } from './tables.ts'

const linear = { learner: 'linear', shapley: 'off' }
const costsOf = (costs) => Object.entries(costs).map(([column, cost]) => ({ column, cost }))

describe('studies of a selection', () => {
  test('budgets, substitutes and stability', async () => {
    const costs = costsOf({ strong: 100, echo: 10, weak: 1 })
    const { call, select } = await openTable(smallTable(), { ...linear, costs })
    await select()
    const { budgets } = await call('selection.budgets', {})
    expect(budgets.map(({ kept }) => kept)).toEqual([
      ['weak'],
      ['echo'],
      ['weak', 'echo'],
      ['strong', 'weak'],
    ])

    const [strong, weak] = (await call('selection.substitutes', {})).substitutes
    expect(weak).toMatchObject({ column: 'weak', standIns: [] })
    expect(strong.standIns.map(({ column }) => column)).toEqual(['echo'])
    expect(strong.standIns[0].recovered).toBeCloseTo(1 / (1 + 0.4 ** 2), 1)

    const { stability } = await call('selection.stability', { resamples: 4 })
    expect(stability.columns.filter(({ share }) => share > 0.5)).toEqual([
      { name: 'strong', share: 1 },
      { name: 'weak', share: 1 },
    ])
    await call('project.configure', { costs: costsOf({ strong: 1 }), tolerance: 0.5 })
    expect(await call('selection.get', {})).toMatchObject({ budgets: null, stability: null })
  })

  test('the studies follow the steps by hand, and are not shown beside others', async () => {
    const { call, act } = await openTable(smallTable(), { ...linear, costs: costsOf({ weak: 1, idle2: 5 }) })
    await act('start')
    await act('remove', { columns: ['strong', 'idle1'] })
    await act('bringBack', { column: 'idle1' })
    await act('budgets')
    await act('nested', { folds: 2 })
    const { budgets, stability, nested } = await call('selection.stability', { resamples: 2 })
    const chosen = ['idle1', 'weak', 'echo']
    expect(budgets.map(({ kept }) => kept)).toEqual([['idle1', 'echo'], chosen])
    expect(stability.columns.filter(({ share }) => share > 0)).toEqual(
      chosen.map((name) => ({ name, share: 1 })),
    )
    expect(nested.folds.map(({ kept }) => kept)).toEqual([chosen, chosen])
    expect(await call('selection.undo', {})).toMatchObject({ budgets: null, stability: null, nested: null })
  })

  test('stability is not shown beside costs that keep the other copy', async () => {
    const { strong, weak, y } = smallTable()
    const { call, act } = await openTable({ strong, twin: strong, weak, y }, linear)
    await act('start')
    const stabilityAt = async (costs) => {
      await call('project.configure', { costs: costsOf(costs) })
      return (await call('selection.get', {})).stability
    }
    const { stability } = await call('selection.stability', { resamples: 2 })
    expect(stability.columns).toContainEqual({ name: 'strong', share: 1 })
    expect(await stabilityAt({ weak: 3 })).toEqual(stability)
    expect(await stabilityAt({ strong: 3 })).toBeNull()
    const again = await call('selection.stability', { resamples: 2 })
    expect(again.stability.columns).toContainEqual({ name: 'twin', share: 1 })
  })

  test('a column that the folds had to keep is not called firm', async () => {
    const { act } = await openTable(smallTable(), { ...linear, keep: ['idle1'] })
    await act('start')
    await act('remove', { columns: ['idle2'] })
    await act('bringBack', { column: 'idle2' })
    const { survival, kept } = await act('run', { until: 'recommendation' })
    expect(survivalTable(survival, kept).rows.toSorted()).toEqual([
      ['idle1', 'kept', 'by choice'],
      ['idle2', 'kept', 'by choice'],
      ['strong', 'kept', '100%'],
      ['weak', 'kept', '100%'],
    ])
  })

  test('under sensitivity the budgets rise in the metric that ranks them, and noise buys none', async () => {
    const table = smallTable()
    const setup = {
      ...linear,
      metric: 'sensitivity',
      cutoff: 0.2,
      costs: costsOf({ strong: 9, echo: 9, weak: 1 }),
    }
    async function budgetsFor(values) {
      const { call, act } = await openTable({ ...table, y: values.map((y) => (y > 0 ? 'yes' : 'no')) }, setup)
      await act('start')
      return (await call('selection.budgets', {})).budgets
    }
    const budgets = await budgetsFor(table.y)
    expect(budgets.at(-1)).toMatchObject({ kept: ['strong', 'weak'], metric: 'balanced-accuracy' })
    const scores = budgets.map(({ score }) => score.value)
    expect(scores).toEqual(scores.toSorted((a, b) => a - b))
    expect(scores.length).toBeGreaterThan(1)
    expect(await budgetsFor(normalColumns(['y'], 400, 77).y)).toEqual([])
  })

  test.for(['linear', 'auto', 'tree'])(
    'of two copies %s keeps the cheaper, whatever its name',
    async (learner) => {
      const { strong, y } = smallTable(1, 120)
      const table = { a: strong, b: strong.map((value) => 2.2 * value), y }
      const { call, act } = await openTable(table, { learner, shapley: 'off', folds: 2 })
      await act('start')
      for (const [dear, cheap] of ['ab', 'ba']) {
        await call('project.configure', { costs: costsOf({ [dear]: 5, [cheap]: 1 }) })
        const { kept, survival, steps } = await act('run', { until: 'end' })
        expect([kept, survival]).toEqual([[cheap], [{ name: cheap, share: 1 }]])
        expect(steps[0].why).toContain(`${dear} is a copy of ${cheap}, and costs more`)
      }
    },
  )

  test('the search among many paid columns takes the cheap signal first', async () => {
    const idle = normalColumns(['a', 'b', 'c', 'd', 'e', 'f'], 400, 9)
    const costs = costsOf({ strong: 100, echo: 10, weak: 1, a: 3, b: 3, c: 3, d: 3, e: 3, f: 3 })
    const { call, act } = await openTable(
      { ...idle, ...smallTable() },
      { ...linear, costs, ignore: ['idle1', 'idle2'] },
    )
    await act('start')
    const { budgets } = await call('selection.budgets', {})
    expect(budgets.map(({ cost }) => cost)).toEqual(expect.arrayContaining([1, 11, 101]))
  })

  test('nested validation is not fooled by the luck that flatters the path', async () => {
    const table = normalColumns([...range(20).map((column) => `x${column}`), 'y'], 50, 6)
    const { call, act } = await openTable(table, linear)
    await act('start', { race: true })
    const { steps } = await act('run', { until: 'end' })
    expect(Math.max(...steps.map(({ after }) => after.optimistic))).toBeGreaterThan(0.05)
    const { nested } = await call('selection.nested', { folds: 4 })
    expect(sum(nested.folds.map(({ rows }) => rows))).toBe(40)
    expect(nested.metrics[0].kept.value).toBeLessThan(0.02)
  })

  test("agreement is Nogueira's index", () => {
    expect(agreementOf([1, 1, 0, 0], 5)).toBe(1)
    // Two resamples that keep {a, b} and {a, c} of four columns overlap just as chance would have it.
    expect(agreementOf([1, 0.5, 0.5, 0], 2)).toBe(0)
    expect(agreementOf([1, 1], 5)).toBeNull()
  })

  test('a sampled Shapley forecast holds the exact effect in its interval', async () => {
    const { y, ...columns } = { ...normalColumns(['a', 'b', 'c'], 400, 9), ...smallTable() }
    const method = { ...defaultSetup, estimator: 'linear', shapley: 'exact' }
    const { estimator } = createProblem(datasetOf(columns, y), learnerNamed('linear'), method, 0)
    const run = createRun()
    const { effects } = await shapleyEffects(estimator, range(8), run)
    for (const variable of range(8)) {
      const { value, low, high } = await sampleShapleyOf(estimator, range(8), variable, run)
      expect(Math.abs(value - effects[variable].value)).toBeLessThan(Math.min(0.01, (high - low) / 2))
    }
  })
})

describe('the sealed test', () => {
  const { noise, ...columns } = normalColumns(['common', 'marker', 'idle', 'noise'], 1500, 7)
  const { common, marker } = columns

  test("warns when a rare class's marker goes", async () => {
    const y = noise.map((value, row) =>
      marker[row] > 1.9 ? 'rare' : common[row] + 0.3 * value > 0 ? 'high' : 'low',
    )
    const { call, act } = await openTable({ ...columns, y }, { learner: 'boosted', shapley: 'off' })
    await act('start')
    const { holdout } = await call('selection.finish', { columns: ['common'] })
    const rare = holdout.perClass.find(({ name }) => name === 'rare')
    expect(rare).toMatchObject({ kept: 0, all: expect.toSatisfy((found) => found > 0.7) })
    expect(holdout.warnings).toEqual([expect.stringContaining('Class rare is found less often')])
    const { confusion } = holdout.diagnostics.kept
    expect(sum(confusion[holdout.classes.indexOf('rare')])).toBe(rare.rows)
    expect(sum(confusion.flat())).toBe(holdout.rows)
  })

  test('finds the subgroup that bears the loss, and the column that gives it away', async () => {
    const sex = common.map((value) => (value > 0 ? 'f' : 'm'))
    const y = noise.map((value, row) => (sex[row] === 'f' ? marker[row] : 0) + 2 * common[row] + 0.3 * value)
    const { call, act } = await openTable(
      { ...columns, sex, y },
      { shapley: 'off', protect: ['sex'], metric: 'rmse' },
    )
    await act('start')
    const { holdout } = await call('selection.finish', { columns: ['common', 'idle'] })
    const lossOf = (sex) => holdout.subgroups[0].groups.find(({ name }) => name === sex).loss
    expect(lossOf('f').value).toBeCloseTo(Math.hypot(1, 0.3) - 0.35, 0)
    expect(lossOf('f').low).toBeGreaterThan(0.4)
    expect(lossOf('m').high).toBeLessThan(0.1)
    expect(holdout.proxies).toMatchObject([{ column: 'sex', through: ['common'] }])
    expect(holdout.text).toContain('less well than')
    expect(holdout.warnings).toContainEqual(expect.stringContaining('Where sex is f'))

    await call('project.configure', { tolerance: 2 })
    const tolerated = (await call('selection.get', {})).holdout
    expect(tolerated).toMatchObject({ text: holdout.text, warnings: holdout.warnings })
    expect(tolerated.revised).toMatch(/tolerance from none to 2.*almost as well as/)
  })

  test('keeps the verdict of the rule at its opening, even if the same columns are finished again', async () => {
    const { call, act } = await openTable(smallTable(), { ...linear, tolerance: 0.0001 })
    await act('start')
    const finish = async () => (await call('selection.finish', { columns: ['strong'] })).holdout
    const { text, headline, rule, revised } = await finish()
    expect([text, revised]).toEqual([expect.stringMatching(/less well.*tolerance of 0\.0001\./), null])
    await call('project.configure', { metric: 'rmse', tolerance: 5, level: 0.5 })
    const later = expect.stringMatching(/R² to RMSE.*0\.0001 to 5.*90% to 50%.*almost as well/)
    expect((await call('selection.get', {})).holdout).toMatchObject({ text, headline, rule, revised: later })
    expect(await finish()).toMatchObject({ text, headline, rule, revised: later })
  })

  test('a subgroup with one class, or one row, does not vanish', () => {
    const truth = datasetOf({}, [...'ababaab'])
    const all = Float64Array.from(
      [0.1, 0.9, 0.2, 0.8, 0.3, 0.4, 0.7].flatMap((chance) => [1 - chance, chance]),
    )
    const subgroups = {
      names: ['mixed', 'pure', 'lone', 'missing'],
      codes: Float64Array.of(0, 0, 0, 0, 1, 1, 2),
    }
    expect(compareSubgroups('auc', truth, { all, kept: all }, subgroups, defaultSetup)).toMatchObject({
      metric: 'accuracy',
      groups: [{ name: 'mixed' }, { name: 'pure', rows: 2, kept: 1 }],
      unscored: ['lone'],
    })
  })

  test('a class with one row makes a mean over classes uncertain', () => {
    const truth = datasetOf({}, [...'a'.repeat(200), ...'b'.repeat(200), 'c'])
    const perfect = Float64Array.from(
      [...truth.target.values].flatMap((value) => range(3).map((k) => Number(k === value))),
    )
    const lowOf = (metric) => scoreWithInterval(metric, truth, perfect, defaultSetup).low
    expect(lowOf('accuracy')).toBeGreaterThan(0.99)
    expect(lowOf('balanced-accuracy')).toBeLessThan(0.75)
    expect(lowOf('auc')).toBeLessThan(0.9)
  })

  test('sensitivity is not bought by flagging everyone', async () => {
    const y = noise.map((value, row) => (2 * common[row] + 2 * marker[row] + value > 0 ? 'ill' : 'well'))
    const setup = { ...linear, metric: 'sensitivity', cutoff: 0.05, positiveClass: 'ill' }
    const selection = await (await openTable({ ...columns, y }, setup)).select()
    const { steps, recommendation } = activeIn(selection)
    expect(steps[1].after.score.value, 'one column flags nearly all').toBeGreaterThan(
      steps[0].after.score.value - 0.005,
    )
    expect(recommendation.kept).toEqual(['common', 'marker'])

    const { text, diagnostics } = selection.holdout
    const [[cleared, falseAlarms]] = diagnostics.kept.confusion
    const specificity = (cleared / (cleared + falseAlarms)).toFixed(3)
    expect(text).toContain('guessing scores 1.000 by flagging every row')
    expect(text).toContain(`At this cut-off of 0.05, specificity is ${specificity} with the kept columns`)
  })
})

describe('a rare class whose risk factor explains little variance', () => {
  const { noise, ...columns } = normalColumns(['risk', 'idle', 'noise'], 4000, 3)
  const table = {
    ...columns,
    y: noise.map((value, row) => (0.3 * columns.risk[row] + value > 2.4 ? 'case' : 'none')),
  }
  const select = async (metric) =>
    (await openTable(table, { ...linear, metric, positiveClass: 'case' })).select()

  test('is not called unpredictable', async () => {
    const selection = await select('auc')
    const { verdict, kept } = activeIn(selection).recommendation
    expect(verdict).not.toBe('nothing-predicts')
    expect(kept).toEqual(['risk'])
    expect(selection.holdout.predicts).toBe(true)
  })

  test.for(['accuracy', 'sensitivity'])('cannot be judged by %s, and the verdict says so', async (metric) => {
    expect(activeIn(await select(metric)).recommendation).toMatchObject({
      verdict: 'inconclusive',
      text: expect.stringContaining('Decide on AUC or log loss'),
    })
  })
})

describe('the sealed test warns', () => {
  const { noise, ...columns } = normalColumns(['a', 'b', 'noise'], 600, 5)
  const warningsOf = ({ holdout }) => holdout.warnings.join(' ')

  test('when later rows follow another rule', async () => {
    const finish = async (laterSlope) => {
      const y = noise.map((value, row) => (row < 480 ? 2 : laterSlope) * columns.a[row] + value)
      return (await openTable({ ...columns, day: range(600), y }, { ...linear, time: 'day' })).select()
    }
    expect(warningsOf(await finish(1))).toContain('far worse on the sealed rows')
    expect(warningsOf(await finish(2))).toBe('')
  })

  test('when the cut-off is moved after it was opened', async () => {
    const y = noise.map((value, row) => (2 * columns.a[row] + value > 0 ? 'ill' : 'well'))
    const { call, select } = await openTable({ ...columns, y }, linear)
    expect(warningsOf(await select())).toBe('')
    await call('project.configure', { cutoff: 0.2 })
    expect(warningsOf(await call('selection.get', {}))).toContain('The cut-off was 0.5')
    expect(warningsOf(await call('selection.finish', {}))).toContain('opened 2 times')
  })
})

test('stability is shown only beside the ordering that it repeated', async () => {
  const { call, act } = await openTable(smallTable(), { ...linear, shapley: 'auto' })
  await act('start')
  expect((await call('selection.stability', { resamples: 2 })).stability).not.toBeNull()
  expect((await call('selection.branch', { ordering: 'shapley' })).stability).toBeNull()
})
