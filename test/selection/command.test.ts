import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import Papa from 'papaparse'
import { describe, expect, test } from 'vitest'
import { packagePath } from '../../src-main/compute/locations.ts'
import { range } from '../../src-main/compute/statistics.ts'
import { winnow } from '../support/cli.ts'
import { csvFile, scratchFolder } from '../support/scratch.ts'
import { normalColumns, openTable, smallTable } from './tables.ts'

const caseFile = (name) => packagePath('test', 'fixtures', 'cases', `${name}.csv`)
const selectCase = async (name, setup) => (await openTable(caseFile(name), setup)).select()

describe('winnow select', () => {
  const select = ['select', csvFile(smallTable()), '--target', 'y']

  test('prints the whole path as JSON, the same from separate processes with other thread counts', async () => {
    const [one, three] = await Promise.all(
      ['1', '3'].map((count) => winnow([...select, '--json', '--threads', count])),
    )
    expect(three.stdout).toBe(one.stdout)
    const { steps, kept, holdout } = one.json
    const number = expect.any(Number)
    const step = {
      removed: [expect.any(String)],
      predicted: { sobol: number, shapley: number },
      measured: number,
      score: number,
    }
    expect(steps).toMatchObject([step, step, step, { ...step, removed: ['weak'] }])
    expect(kept).toEqual(['strong', 'weak'])
    expect(holdout).toMatchObject({
      metric: 'r2',
      all: expect.closeTo(0.88, 1),
      kept: expect.closeTo(0.88, 1),
    })
  })

  test('takes pins and costs, prints every study, and writes a model that predict reads', async () => {
    const model = join(scratchFolder(), 'reduced.onnx')
    const studies =
      '--learner linear --keep idle1 --cost strong=9,echo=1 --substitutes --stability 2 --nested 2'
    const { stdout, status } = await winnow([...select, ...studies.split(' '), '--export-model', model])
    expect(status).toBe(0)
    expect(stdout).toMatch(
      /stop here[^]*Kept: idle1, strong, weak[^]*Sealed test[^]*budget[^]*Substitutes[^]*Stability[^]*Nested/,
    )
    const fresh = csvFile({ weak: [0, 2], strong: [1, 0], idle1: [0, 0] })
    const { predictions } = (await winnow(['predict', fresh, '--model', model, '--json'])).json
    expect(predictions).toEqual([[expect.closeTo(3, 0)], [expect.closeTo(3, 0)]])
  })

  test('an exported model makes the repairs that its rows had', async () => {
    const table = smallTable()
    const strong = table.strong.map((value, row) => (row % 10 ? value : -999))
    const file = csvFile({ strong, weak: table.weak, y: table.y })
    const model = join(scratchFolder(), 'reduced.onnx')
    const options = '--target y --learner linear --missing strong=-999 --export-model'.split(' ')
    expect((await winnow(['select', file, ...options, model])).status).toBe(0)
    const fresh = csvFile(
      Object.fromEntries(
        Object.keys(table).map((name) => [name, name === 'strong' ? [-999, '', 1] : [0, 0, 0]]),
      ),
    )
    const [coded, gap, one] = (await winnow(['predict', fresh, '--model', model, '--json'])).json.predictions
    expect(coded).toEqual(gap)
    expect(one[0]).toBeCloseTo(3, 0)
  })

  test.each([
    [{ shapley: 'off' }, { ordering: 'shapley' }, 'while those are off'],
    [{ shapley: 'exact' }, {}, '1,073,741,824 subsets'],
    [{ metric: 'accuracy' }, {}, 'Accuracy does not suit "y"'],
    [{ costs: [{ column: 'x99', cost: 1 }] }, {}, 'no column "x99" to put a cost on'],
  ])('refuses %j before any fit', async (setup, strategy, message) => {
    const table = normalColumns([...range(30).map((column) => `x${column}`), 'y'], 50, 1)
    const { act, events } = await openTable(table, setup)
    await expect(act('start', strategy)).rejects.toThrow(message)
    expect(events.filter(({ job }) => job?.route === 'selection.start' && job.progress)).toEqual([])
  })
})

describe('awkward tables', () => {
  test('of two copies exactly one survives', async () => {
    expect((await selectCase('copied-column')).holdout.kept).toEqual(['a'])
  })

  test('identifiers are never candidates, and one column needs no step', async () => {
    expect(await selectCase('constant-and-id')).toMatchObject({ columns: ['a'], branch: { steps: [] } })
  })

  test('a category with many levels goes first', async () => {
    expect((await selectCase('many-levels')).branch.steps[0].removed).toEqual(['branch'])
  })

  test('a class with one row gives finite scores', async () => {
    const { holdout } = await selectCase('one-row-class', { target: 'grade', learner: 'boosted' })
    const blended = await selectCase('one-row-class', { target: 'grade' })
    expect(blended.holdout.metrics[0].kept.value).toBeGreaterThan(0.5)
    const { kept } = holdout.metrics.find(({ metric }) => metric === 'accuracy')
    expect(kept.value).toBe(1)
    expect(kept.low, 'eight rows prove little').toBeLessThan(0.75)
  })

  test('repeated customers seem predictable only until they are grouped', async () => {
    const loose = await selectCase('repeated-customers', { ignore: ['customer'], autoGroup: false })
    const grouped = await selectCase('repeated-customers', { group: 'customer' })
    expect(loose.branch.start.r2).toBeGreaterThan(0.7)
    expect(grouped.branch.start.r2).toBeLessThan(0.05)
    expect([grouped.branch.recommendation.verdict, grouped.holdout.predicts]).toEqual([
      'nothing-predicts',
      false,
    ])
  })

  test('a random walk is tested on its latest rows, and nothing predicts it', async () => {
    const { holdout } = await selectCase('random-walk', { time: 'day' })
    const { data } = Papa.parse(readFileSync(caseFile('random-walk'), 'utf8').trim(), { header: true })
    const latest = data.sort((a, b) => a.day.localeCompare(b.day, 'en', { numeric: true })).slice(-60)
    expect(holdout.diagnostics.kept.residuals.map(({ actual }) => actual)).toEqual(
      latest.map(({ y }) => Number(y)),
    )
    expect(holdout.predicts).toBe(false)
  })
})
