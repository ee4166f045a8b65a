import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { extractText } from 'unpdf'
import { describe, expect, test } from 'vitest'
import { mean, range, sum } from '../../src-main/compute/statistics.ts'
import { joinWords } from '../../src-shared/command-words.ts'
import { winnow } from '../support/cli.ts'
import { csvFile, scratchFile, scratchFolder } from '../support/scratch.ts'
import { normalColumns, openTable, smallTable } from './tables.ts'

const unsealed = { learner: 'linear', shapley: 'off', testShare: 0 }
const table = smallTable(1, 200)
const r2Of = ({ metrics }) => metrics.find(({ metric }) => metric === 'r2')
const setsOf = ({ folds }) => [...new Set(folds.map(({ kept }) => kept.join()))]

describe('with a test share of 0', () => {
  test('every row works and is tested, and no result speaks of sealed rows', async () => {
    const side = table.weak.map((value) => (value > 0 ? 'left' : 'right'))
    const { call, select, project } = await openTable({ ...table, side }, { ...unsealed, protect: ['side'] })
    expect(project.study).toMatchObject({ workingRows: 200, sealedRows: 0 })
    const { holdout } = await select()
    expect(holdout).toMatchObject({ test: 'nested', rows: 200, kept: ['strong', 'weak'], warnings: [] })
    expect(r2Of(holdout).kept.value).toBeCloseTo(11.25 / 12.25, 1)
    expect(holdout.diagnostics.kept.residuals.map(({ actual }) => actual)).toEqual(table.y)
    expect(sum(holdout.subgroups[0].groups.map(({ rows }) => rows))).toBe(200)
    const { nested } = await call('selection.nested', {})
    expect(nested).toEqual({ folds: holdout.folds, metrics: holdout.metrics })

    const later = await call('recheck.compute', { path: csvFile(smallTable(2)), select: false })
    expect(later.scores[0].sealed).toEqual(r2Of(holdout).kept)
    await call('importance.compute', {})
    await call('cxplain.compute', { members: 2 })
    const { path } = await call('report.pdf', { path: join(scratchFolder(), 'report.pdf') })
    const { text } = await extractText(new Uint8Array(readFileSync(path)), { mergePages: true })
    expect(text).toContain('The test: nested validation')
    expect(text).not.toMatch(/seal/i)
  })

  test('the luck of choosing among noise is not scored', async () => {
    const noise = normalColumns([...range(20).map((column) => `x${column}`), 'y'], 50, 6)
    const { holdout } = await (await openTable(noise, unsealed)).select()
    expect(holdout.predicts).toBe(false)
    expect(r2Of(holdout).kept.value).toBeLessThan(0.02)
  })

  test('classes are all counted, and guessing has the AUC of chance', async () => {
    const y = table.y.map((value) => (value > 3 ? 'high' : 'low'))
    const { holdout } = await (await openTable({ ...table, y }, unsealed)).select()
    expect(sum(holdout.diagnostics.kept.confusion.flat())).toBe(200)
    expect(sum(holdout.perClass.map(({ rows }) => rows))).toBe(200)
    expect(holdout.metrics.find(({ metric }) => metric === 'auc').baseline).toBe(0.5)
  })

  test('the folds follow pins, steps by hand and a stop of the analyst’s own', async () => {
    const { call, act, select } = await openTable(table, { ...unsealed, keep: ['idle1'] })
    const automatic = await select()
    expect(setsOf(automatic.holdout)).toEqual(['idle1,strong,weak'])
    const finish = async (columns) => (await call('selection.finish', { columns, folds: 3 })).holdout

    await act('remove')
    const shorter = await finish()
    expect(setsOf(shorter)).toEqual(['idle1,strong'])
    expect(r2Of(shorter).loss.value).toBeCloseTo(2.25 / 12.25, 1)
    expect(shorter.warnings[0]).toContain('each outer fold stopped at 2 columns')

    await act('goTo', { position: 0 })
    await act('remove', { columns: ['strong'] })
    await act('run', { until: 'recommendation' })
    const byHand = await finish()
    expect(setsOf(byHand)).toEqual(['idle1,weak,echo'])
    expect(byHand.warnings[0]).toContain('each outer fold did without strong.')

    expect(setsOf(await finish(['idle1', 'idle2']))).toEqual(['idle1,idle2'])
  })

  test('a group is never tested by a model that has seen it', async () => {
    const { mark, level } = normalColumns(['mark', 'level'], 30, 4)
    const site = range(240).map((row) => row % 30)
    const columns = {
      site,
      mark: site.map((at) => mark[at]),
      idle: normalColumns(['idle'], 240, 5).idle,
      y: site.map((at) => level[at]),
    }
    const scoreUnder = async (setup) =>
      r2Of((await (await openTable(columns, { ...unsealed, learner: 'tree', ...setup })).select()).holdout)
        .all
    expect((await scoreUnder({ ignore: ['site'] })).value).toBeGreaterThan(0.4)
    expect((await scoreUnder({ group: 'site' })).value).toBeLessThan(0.1)
  })

  test('with times the later half is tested, and weights count', async () => {
    const weight = range(200).map((row) => 1 + (row % 4))
    const setup = { ...unsealed, time: 'day', weight: 'weight' }
    const { holdout } = await (await openTable({ ...table, day: range(200), weight }, setup)).select()
    const { residuals } = holdout.diagnostics.kept
    expect(residuals.map(({ actual }) => actual)).toEqual(table.y.slice(100))
    const errors = residuals.map(
      ({ actual, predicted }, at) => weight[100 + at] * Math.abs(actual - predicted),
    )
    expect(holdout.metrics.find(({ metric }) => metric === 'mae').kept.value).toBeCloseTo(
      mean(errors) / 2.5,
      9,
    )
  })

  test('rows that cannot be split twice are refused before any work, and so is a share near 0', async () => {
    const site = range(200).map((row) => row % 2)
    await expect(openTable({ ...table, site }, { ...unsealed, group: 'site' })).rejects.toThrow(
      'too few rows, groups or times for nested validation',
    )
    await expect(openTable(table, { testShare: 0.01 })).rejects.toThrow('0, or at least 0.05')
  })

  test('a test column still seals its rows', async () => {
    const held = range(200).map((row) => Number(row < 30))
    const { project } = await openTable({ ...table, held }, { ...unsealed, testColumn: 'held' })
    expect(project.study.sealedRows).toBe(30)
    expect(project.study.notes).toContainEqual(expect.stringContaining('The test share of 0 is not used'))
  })

  test('the command scores a wrapped model on the same rows, and exports a model of them all', async () => {
    const script = `
      import { createInterface } from 'node:readline'
      for await (const line of createInterface({ input: process.stdin })) {
        const { call, rows } = JSON.parse(line)
        console.log(JSON.stringify(call === 'predict' ? { predictions: rows.map(([x]) => 3 * x) } : { inputs: ['strong'] }))
      }`
    const command = joinWords([process.execPath, scratchFile('model.mjs', script)])
    const [file, model] = [csvFile(table), join(scratchFolder(), 'reduced.onnx')]
    const options = '--target y --learner linear --test-share 0 --nested 3 --json'.split(' ')
    const { json, stderr } = await winnow([
      'select',
      file,
      ...options,
      '--command',
      command,
      '--export-model',
      model,
    ])
    expect(stderr).not.toMatch(/seal/i)
    expect(json.holdout).toMatchObject({ test: 'nested', rows: 200, folds: json.nested.folds })
    expect(json.holdout.folds).toHaveLength(3)
    expect(json.holdout.models[0].scores.find(({ metric }) => metric === 'mae').score.value).toBeCloseTo(
      mean(table.y.map((value, row) => Math.abs(value - 3 * table.strong[row]))),
      6,
    )
    // Least squares leaves no mean error on the rows that it was fitted to.
    const { predictions } = (await winnow(['predict', file, '--model', model, '--json'])).json
    expect(mean(predictions.flat())).toBeCloseTo(mean(table.y), 4)
  })
})
