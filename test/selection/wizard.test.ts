import { join } from 'node:path'
import { describe, expect, test, vi } from 'vitest'
import { ProjectStore } from '../../src-main/store/project-store.ts'
import { reportedBranch } from '../../src-shared/choice.ts'
import { describeMovedPath } from '../../src-shared/present/final-test.ts'
import { scratchFolder } from '../support/scratch.ts'
import { createWorkbench } from '../support/workbench.ts'
import { activeIn, openTable, smallTable } from './tables.ts'

const linear = { learner: 'linear' }
const logOf = async (call, kind) => (await call('project.log', {})).filter((entry) => entry.kind === kind)

describe('the exclusion wizard', () => {
  test('suggests the weakest column, and measures what its removal loses', async () => {
    const { call, act } = await openTable(smallTable(1, 2000), linear)
    expect(await call('selection.get', {})).toBeNull()
    const { suggestion } = await act('start')
    expect(suggestion.candidates.slice(-2).map(({ name }) => name)).toEqual(['strong', 'weak'])
    expect(suggestion.why).toContain(suggestion.columns[0])

    const { steps, kept } = await act('remove', { columns: ['weak'], note: 'The lab is closing.' })
    expect(kept).toEqual(['idle1', 'strong', 'idle2', 'echo'])
    const [{ predicted, measured, suggested, note }] = steps
    const trueLoss = 1.5 ** 2 / (3 ** 2 + 1.5 ** 2 + 1)
    expect(measured.low).toBeLessThan(trueLoss)
    expect(measured.high).toBeGreaterThan(trueLoss)
    expect(predicted.sobol).toBeCloseTo(measured.value, 2)
    expect(predicted.sobol, 'other folds measure it').not.toBeCloseTo(measured.value, 8)
    expect(predicted.shapley).toBeCloseTo(trueLoss, 1)
    expect({ suggested, note }).toEqual({ suggested: false, note: 'The lab is closing.' })
    expect(await logOf(call, 'removed')).toMatchObject([{ reason: 'The lab is closing.' }])
  })

  test('undoes, redoes, and keeps the undone steps as a branch when another is taken', async () => {
    const { call, act } = await openTable(smallTable(), linear)
    const begun = await act('start')
    await expect(act('undo')).rejects.toThrow('nothing to undo')
    await act('remove')
    const second = await act('remove')
    expect(await act('undo')).toMatchObject({ position: 1, steps: second.steps })
    expect(await act('redo')).toEqual(second)
    await expect(act('redo')).rejects.toThrow('nothing more to redo')
    expect((await act('goTo', { position: 0 })).suggestion).toEqual(begun.suggestion)
    expect((await act('remove', { columns: ['strong'] })).steps).toHaveLength(1)
    expect((await call('selection.get', {})).branches[1]).toMatchObject({
      name: 'By Sobol (earlier)',
      steps: second.steps,
    })
    const back = await act('bringBack', { column: 'strong' })
    expect(back.kept).toEqual(begun.kept)
    expect(back.steps[1].measured.value).toBeCloseTo(-back.steps[0].measured.value, 12)
    await act('switch', { branch: 2 })
    await act('undo')
    const { branches } = await call('selection.remove', { columns: ['weak'] })
    expect(branches.at(-1).name).toBe('By Sobol (earlier) 2')
  })

  test('a finished path that is set aside opens at its recommendation', async () => {
    const { act } = await openTable(smallTable(), { ...linear, shapley: 'off' })
    await act('start')
    const { kept, position } = await act('run', { until: 'recommendation' })
    await act('goTo', { position: 0 })
    await act('remove', { columns: ['strong'] })
    expect(kept).toEqual(['strong', 'weak'])
    expect(await act('switch', { branch: 2 })).toMatchObject({ kept, position })
  })

  test.each([
    [{ target: 'n' }, { target: 'y', otherTargets: ['n'] }],
    [
      { target: 'n', weight: 'years' },
      { weight: null, exposure: 'years' },
    ],
  ])('starting again keeps an array that had another role before: %j', async (first, then) => {
    const table = smallTable()
    const n = table.y.map((value) => Math.round(Math.abs(value)))
    const years = n.map((_, row) => 1 + (row % 3))
    const { call, act } = await openTable({ ...table, n, years }, { ...linear, testShare: 0, ...first })
    await act('start')
    await call('project.configure', then)
    await act('start')
    // Another cut-off reads the saved arrays anew.
    await call('project.configure', { cutoff: 0.4 })
    expect(await call('selection.get', {})).toMatchObject({ stale: false })
  })

  test("running on never takes back the analyst's own step", async () => {
    const { act } = await openTable(smallTable(), linear)
    await act('start')
    const { recommendation } = await act('remove', { columns: ['strong'] })
    expect(recommendation).toMatchObject({ position: 1, provisional: true })
    expect(recommendation.text).toMatch(/of those that your choices allow.*5 columns .* better by 0\.\d{3}/)
    expect((await act('run', { until: 'recommendation' })).kept).toEqual(['weak', 'echo'])
  })

  test('a pin holds a column in, brings it back, and outdates nothing', async () => {
    const { call, act } = await openTable(smallTable(), linear)
    await act('start')
    await act('remove', { columns: ['idle1'] })
    expect((await act('pin', { column: 'idle1', note: 'Required by law.' })).kept).toContain('idle1')
    expect((await call('project.state', {})).setup.keep).toEqual(['idle1'])
    await expect(act('remove', { columns: ['idle1'] })).rejects.toThrow('is pinned')
    const ended = await act('run', { until: 'end' })
    expect(ended).toMatchObject({ kept: ['idle1'], atEnd: true, suggestion: null })
    expect(ended.recommendation.kept).toEqual(['idle1', 'strong', 'weak'])
    await act('pin', { column: 'idle1', pinned: false })
    expect(await call('selection.get', {})).toMatchObject({ stale: false, pinned: [] })
  })

  test('Remove on the same suggestion keeps the later steps, and Start again the whole branch', async () => {
    const { call, act } = await openTable(smallTable(), linear)
    await act('start')
    await act('run', { until: 'end' })
    const { steps } = await act('note', { step: 2, note: 'Ask the lab.' })
    await act('goTo', { position: 1 })
    expect(await act('remove')).toMatchObject({ id: 1, position: 2, steps })
    expect(await act('start')).toMatchObject({ id: 2, steps: [] })
    expect((await call('selection.remove', {})).branches[0]).toMatchObject({ position: 2, steps })
  })

  test('a column that comes back at the end stays, beside those that matter, and keeps its note', async () => {
    const { call, act } = await openTable(smallTable(), linear)
    await act('start')
    await act('run', { until: 'recommendation' })
    await act('finish')
    await act('run', { until: 'end' })
    const { recommendation, steps: tested } = await act('bringBack', { column: 'idle1', note: 'Asked for.' })
    expect(recommendation.provisional).toBe(true)
    const { kept, steps } = await act('run', { until: 'recommendation' })
    expect(kept).toEqual(['idle1', 'strong', 'weak'])
    expect(steps[0]).toMatchObject({ returned: ['idle1'], note: 'Asked for.' })
    const selection = await call('selection.get', {})
    expect(reportedBranch(selection).steps).toEqual(tested)
    expect(describeMovedPath(selection)).toMatch(/finished with: strong and weak\..*idle1, strong and weak/)
  })

  test('branches share their first steps and then go their own ways', async () => {
    const { call, act } = await openTable(smallTable(), linear)
    await act('start')
    const bySobol = await act('run', { until: 'recommendation' })
    expect(bySobol).toMatchObject({ position: 3, kept: ['strong', 'weak'] })
    expect(bySobol.recommendation).toMatchObject({ verdict: 'clear', provisional: false })

    await act('branch', { ordering: 'shapley', position: 0 })
    const byShapley = await act('run', { until: 'end' })
    // Shapley effects credit the echo for what `strong` knows too, so the needed `weak` goes before it.
    expect(byShapley.steps.slice(2).map(({ removed }) => removed[0])).toEqual(['weak', 'echo'])
    expect(byShapley.forecastError.sobol).toBeLessThan(byShapley.forecastError.shapley / 10)
    expect(await act('switch', { branch: bySobol.id })).toEqual(bySobol)
    expect((await act('branch', { name: 'Copy' })).steps).toHaveLength(3)
    await expect(act('branch', { name: 'Copy' })).rejects.toThrow('already named')
    expect((await call('selection.get', {})).branches.map(({ name }) => name)).toEqual([
      'By Sobol',
      'By Shapley',
      'Copy',
    ])
  })

  test('the metric and the tolerance move the stop without a job', async () => {
    const { call, act } = await openTable(smallTable(), linear)
    await act('start')
    const { start } = await act('run', { until: 'end' })
    const under = async (setup) => {
      await call('project.configure', setup)
      return activeIn(await call('selection.get', {}))
    }
    expect((await under({ tolerance: 0.3 })).recommendation.kept).toEqual(['strong'])
    const inRmse = await under({ metric: 'rmse' })
    expect(inRmse.recommendation.kept).toEqual(['strong', 'weak'])
    expect(inRmse.start.score.value).toBeCloseTo(1, 0)
    expect(inRmse.start.r2).toBe(start.r2)
  })

  test('a metric that does not suit is refused, and the steps keep their own metric and tolerance', async () => {
    const { call, act, select } = await openTable(smallTable(), { ...linear, metric: 'rmse', tolerance: 2 })
    const { branches, holdout } = await select()
    await call('project.configure', { metric: 'auc', tolerance: 0.01 })
    const refusal = expect.stringContaining('AUC does not suit "y"')
    const shown = { refusal, metric: 'rmse', tolerance: 2, branches, holdout }
    expect(await call('selection.get', {})).toMatchObject(shown)
    for (const route of ['start', 'finish', 'nested', 'stability'])
      await expect(act(route)).rejects.toThrow('AUC does not suit "y"')
    await expect(act('run', { until: 'end' })).rejects.toThrow('AUC does not suit "y"')
  })

  test('a metric that the tested rows cannot give is refused', async () => {
    const { strong } = smallTable(1, 120)
    const y = strong.map((_, row) => (row < 8 || row > 115 ? 'rare' : 'usual'))
    const setup = { ...linear, time: 'day', metric: 'auc' }
    const { act } = await openTable({ strong, day: strong.map((_, row) => row), y }, setup)
    await expect(act('start')).rejects.toThrow('do not vary enough in "y" to give AUC')
  })

  test('another interval level outdates nothing, and gives the intervals of a selection made under it', async () => {
    const { call, select } = await openTable(smallTable(), linear)
    const before = await select()
    await call('project.configure', { level: 0.5 })
    const after = await call('selection.suggest', {})
    const fresh = await (await openTable(smallTable(), { ...linear, level: 0.5 })).select()
    const intervals = (selection) => [
      activeIn(selection).steps.map(({ measured }) => measured),
      activeIn(selection).suggestion.candidates,
      selection.holdout.metrics,
    ]
    expect(intervals(after)).toEqual(intervals(fresh))
    expect(intervals(after)).not.toEqual(intervals(before))
  })

  test('a changed method makes it stale but still readable, and the openings stay counted', async () => {
    const { call, act, select } = await openTable(smallTable(), linear)
    const { holdout } = await select()
    for (const setup of [{ seed: 1 }, { target: null }]) {
      await call('project.configure', setup)
      expect(await call('selection.get', {})).toMatchObject({ stale: true, holdout })
    }
    await call('project.configure', { target: 'y' })
    await expect(act('remove')).rejects.toThrow('Start the exclusion again')
    expect(await call('selection.start', {})).toMatchObject({ stale: false, holdout: null, timesOpened: 1 })
    const again = await call('selection.finish', { columns: ['strong'] })
    expect(again.holdout.warnings.join()).toMatch(/opened 2 times/)
    expect(await logOf(call, 'sealed-test')).toHaveLength(2)
  })

  test('a second opening is warned of only once another choice has been scored', async () => {
    const { call, act } = await openTable(smallTable(), linear)
    await act('start')
    const isWarned = async (...columns) =>
      /optimistic/.test((await call('selection.finish', { columns })).holdout.warnings.join())
    expect(await isWarned('strong', 'weak')).toBe(false)
    expect(await isWarned('strong', 'weak')).toBe(false)
    expect(await isWarned('strong')).toBe(true)
    expect(await isWarned('strong', 'weak')).toBe(true)
  })

  test('a cancelled run keeps its finished steps, and goes on to the same path after reopening', async () => {
    const table = smallTable()
    const whole = await (await openTable(table, linear)).select()
    const path = join(scratchFolder(), 'cut.winnow')
    const first = await openTable(table, linear, path)
    await first.act('start')
    const { log } = ProjectStore.prototype
    const spy = vi.spyOn(ProjectStore.prototype, 'log').mockImplementation(function (...entry) {
      log.apply(this, entry)
      if (this.logEntries().filter(({ kind }) => kind === 'removed').length === 2)
        void first.call('job.cancel', { id: first.events.findLast(({ job }) => job).job.id })
    })
    await expect(first.act('run', { until: 'end' })).rejects.toThrow()
    spy.mockRestore()
    await first.workbench.close()

    const { call } = createWorkbench({ threads: 1 })
    await call('project.open', { path })
    expect(activeIn(await call('selection.get', {})).steps).toHaveLength(2)
    await call('selection.start', { resume: true })
    await call('selection.run', { until: 'recommendation' })
    const resumed = await call('selection.finish', {})
    expect(resumed.branches).toEqual(whole.branches)
    expect(await logOf(call, 'removed')).toHaveLength(4)
  })

  const refusals = [
    ['remove', { columns: ['strung'] }, 'Did you mean "strong"?'],
    ['remove', { columns: ['idle1', 'strong', 'weak', 'idle2', 'echo'] }, 'At least one column must stay'],
    ['bringBack', { column: 'weak' }, 'has not been removed'],
    ['note', { step: 0, note: 'x' }, 'There is no step 0'],
    ['switch', { branch: 7 }, 'There is no branch 7'],
    ['budgets', {}, 'has a cost'],
    ['exportModel', { path: 'model.onnx' }, 'no final choice'],
  ]

  test('refuses what cannot be done, says why, and changes nothing', async () => {
    const { call, act } = await openTable(smallTable(1, 60), linear)
    const before = await call('selection.start', {})
    for (const [route, request, message] of refusals)
      await expect(act(route, request)).rejects.toThrow(message)
    expect(await call('selection.get', {})).toEqual(before)
  })
})
