import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import Papa from 'papaparse'
import { describe, expect, test } from 'vitest'
import { withFlags } from '../../src-main/hosts/cli/remedy-flags.ts'
import { csvFile, scratchFile, scratchFolder } from '../support/scratch.ts'
import { expectClose, fixture, manifest, setupFor, sharedWorkbench } from './support.ts'

const { call, open, wrap, predictions } = sharedWorkbench()
const tryModel = (name, wrapping = {}) => call('model.try', { from: { file: fixture(name) }, wrapping })

function columnsOf(name) {
  const [names, ...rows] = Papa.parse(readFileSync(fixture(name), 'utf8').trim()).data
  return Object.fromEntries(names.map((column, place) => [column, rows.map((row) => row[place])]))
}
const gappy = columnsOf('rows.csv')
const full = columnsOf('full.csv')
const firstRows = (columns, count) =>
  Object.fromEntries(Object.entries(columns).map(([name, cells]) => [name, cells.slice(0, count)]))
const numbers = { a: full.a, 'b c': full['b c'], zero: full.zero, code: full.code }

describe('inputs', () => {
  test.each(['pipeline.onnx', 'lightgbm-categories.txt', 'xgboost3-categories.json'])(
    '%s finds its columns by name in any order',
    async (name) => {
      await open(csvFile(Object.fromEntries(Object.entries(gappy).reverse())))
      await wrap(fixture(name))
      expectClose(await predictions(), manifest[name].predictions, 1e-5)
    },
  )

  test.each(['pipeline.onnx', 'lightgbm-categories.txt', 'xgboost3-categories.json'])(
    '%s predicts a file of one row with no target',
    async (name) => {
      await open(csvFile(firstRows(gappy, 1)))
      await wrap(fixture(name))
      expectClose(await predictions(), manifest[name].predictions.slice(0, 1), 1e-5)
    },
  )

  test('two columns that an export would name alike get a question, and the answer is used', async () => {
    const { 'b c': real, ...others } = gappy
    await open(csvFile({ ...others, b_c: real.toReversed(), 'b.c': real }))
    const { inputs, obstacle, trial } = await tryModel('pipeline.onnx')
    expect(inputs.find(({ input }) => input === 'b_c')).toMatchObject({
      column: null,
      suggestions: ['b_c', 'b.c'],
    })
    expect(withFlags(obstacle)).toMatch(/"b_c" could be "b_c" or "b.c".*--map "b_c=b_c"/)
    expect(trial).toBeNull()
    await expect(wrap(fixture('pipeline.onnx'))).rejects.toMatchObject({ full: obstacle })

    await wrap(fixture('pipeline.onnx'), { inputs: [{ input: 'b_c', column: 'b.c' }] })
    expectClose(await predictions(), manifest['pipeline.onnx'].predictions, 1e-5)
  })

  test('a renamed column is suggested, never assumed', async () => {
    const { colour, ...others } = gappy
    await open(csvFile({ ...others, color: colour }))
    const { inputs } = await tryModel('pipeline.onnx')
    expect(inputs.at(-1)).toMatchObject({ input: 'colour', column: null, suggestions: ['color'] })
  })

  test('named inputs are not matched by position to a table of other names', async () => {
    await open(csvFile({ p: full.a, q: full['b c'], r: full.zero, s: full.code }))
    await expect(wrap(fixture('xgboost3-dart.json'))).rejects.toThrow(/"a" matches no column/)
  })

  test('a wrong count of columns is named, with both counts', async () => {
    await open(csvFile({ ...numbers, extra: full.y }))
    await expect(wrap(fixture('forest-two.onnx'))).rejects.toThrow(
      /takes 4 columns, but the table offers 5.*name the target/,
    )
    await open(csvFile({ a: full.a, zero: full.zero }))
    await expect(wrap(fixture('forest-two.onnx'))).rejects.toThrow(/takes 4 columns, but the table offers 2/)
  })

  test('an identifier is passed over, with a note, when that makes the count fit', async () => {
    await open(csvFile({ customer_id: full.a.map((_, row) => 100 + row), ...numbers }))
    expect((await wrap(fixture('forest-two.onnx'))).notes.join()).toMatch(/"customer_id" was passed over/)
    expectClose(await predictions(), manifest['forest-two.onnx'].predictions, 1e-5)
  })

  test('words are not given to an input of numbers, nor a gap to one of whole numbers', async () => {
    await open(csvFile({ ...numbers, code: full.colour }))
    await expect(wrap(fixture('forest-two.onnx'))).rejects.toThrow(
      /takes numbers, but the column "code" holds text/,
    )
    await open(csvFile({ ...gappy, code: gappy.code.with(0, '') }))
    await expect(wrap(fixture('pipeline.onnx'))).rejects.toThrow(
      /"code" takes whole numbers, but was given a gap/,
    )
  })

  test.each([
    ['lightgbm-categories.txt', 'white'],
    ['pipeline.onnx', '?'],
  ])('%s trained on padded text, with "?" as a category, is given those', async (name, mark) => {
    // The new name has the length of the old, which ONNX has written beside it.
    const edited = readFileSync(fixture(name), 'latin1').replaceAll('green', ' lime').replaceAll(mark, '?')
    const colour = gappy.colour.map((cell) => ({ green: 'lime', [mark]: '?' })[cell] ?? cell)
    await open(csvFile({ ...gappy, colour }))
    const { notes } = await wrap(scratchFile(name, Buffer.from(edited, 'latin1')))
    expect(notes).toEqual(['A gap in "colour" reaches the model as "?".'])
    const rows = [...colour.keys()].filter((row) => gappy.colour[row] !== '')
    expectClose(
      await predictions(rows),
      rows.map((row) => manifest[name].predictions[row]),
      1e-5,
    )
  })

  test('a gap is not taken for the category "None", whether or not the table has that', async () => {
    const name = 'lightgbm-categories.txt'
    const edited = readFileSync(fixture(name), 'utf8').replaceAll('green', 'None')
    await open(csvFile({ ...gappy, colour: gappy.colour.map((cell) => cell.replace('green', 'None')) }))
    expect((await wrap(scratchFile(name, edited))).notes).toEqual([])
    expectClose(await predictions(), manifest[name].predictions, 1e-5)

    await open(csvFile({ ...gappy, colour: gappy.colour.map((cell) => cell.replace('green', 'red')) }))
    expect((await wrap(scratchFile(name, edited))).notes.map(withFlags).join()).toContain(
      '--missing-text None',
    )
    const gaps = [...gappy.colour.keys()].filter((row) => gappy.colour[row] === '')
    expectClose(
      await predictions(gaps),
      gaps.map((row) => manifest[name].predictions[row]),
      1e-5,
    )
  })

  test('a file without a target reaches the model repaired', async () => {
    const name = 'xgboost3-categories.json'
    const repairs = [{ kind: 'missing-codes', column: 'a', codes: ['9999'] }]
    await open(csvFile({ ...gappy, a: gappy.a.map((cell) => cell || '9999') }), { repairs })
    await wrap(fixture(name))
    expectClose(await predictions(), manifest[name].predictions, 1e-5)
  })

  test('categories that the model did not record are not numbered from a table that lacks some', async () => {
    await open(csvFile(firstRows(gappy, 2)))
    await expect(wrap(fixture('xgboost2-categories.json'))).rejects.toThrow(/did not record the categories/)
  })
})

describe('classes and the score', () => {
  const withTestColumn = csvFile({
    ...numbers,
    two: full.two,
    test: full.a.map((_, row) => Number(row >= 30)),
  })

  test("outputs follow the target's classes, whatever their order", async () => {
    const scores = []
    for (const positiveClass of ['yes', 'no']) {
      await open(withTestColumn, { target: 'two', testColumn: 'test', positiveClass })
      scores.push((await wrap(fixture('forest-two.onnx'))).score)
    }
    expect(scores[0].warnings).toEqual([])
    expect(scores[1]).toEqual(scores[0])
  })

  test('the score is that of the rows that are not sealed, and a wrong class order is warned of', async () => {
    const { study } = await open(withTestColumn, { target: 'two', testColumn: 'test' })
    const right = manifest['forest-two.onnx'].predictions
      .slice(0, 30)
      .filter(([, yes], row) => yes > 0.5 === (full.two[row] === 'yes'))
    expect(study.workingRows).toBe(30)
    expect((await tryModel('forest-two.onnx')).score.value).toBeCloseTo(right.length / 30, 12)

    const { score } = await tryModel('forest-two.onnx', { classes: ['yes', 'no'] })
    expect(score.value).toBeCloseTo(1 - right.length / 30, 12)
    expect(score.warnings[0]).toMatch(/no better than guessing.*wrong mapping/)
  })

  test('columns in the wrong order are warned of for a number too', async () => {
    await open(csvFile({ code: full.code, zero: full.zero, 'b c': full['b c'], a: full.a, y: full.y }), {
      target: 'y',
    })
    expect((await tryModel('forest-number.onnx')).score.warnings[0]).toMatch(/always guessing the mean/)
  })

  test('logits are not accepted as probabilities, nor classes of the wrong count', async () => {
    await open(fixture('pixels.csv'))
    expect((await tryModel('channels-first.onnx', { output: 'probabilities' })).obstacle).toMatch(
      /not all probabilities/,
    )
    expect((await tryModel('channels-first.onnx', { classes: ['cat', 'dog'] })).obstacle).toMatch(
      /name 3 different classes/,
    )
  })

  test('a model of other classes still predicts, but explains nothing about this target', async () => {
    await open(csvFile({ ...numbers, three: full.three }), { target: 'three' })
    const { score, notes } = await wrap(fixture('forest-two.onnx'))
    expect(score).toBeNull()
    expect(notes.join()).toMatch(/classes are "no" and "yes", but those of "three"/)
    await expect(call('rowShapley.compute', {})).rejects.toThrow(/classes are "no" and "yes"/)
  })

  test('a model is not held against a target that it was not wrapped for', async () => {
    await open(fixture('full.csv'), { target: 'y' })
    await wrap(fixture('xgboost3-dart.json'))
    await call('project.configure', { target: 'a' })
    await expect(call('modelUse.compute', {})).rejects.toThrow(
      /wrapped to predict "y", which is no longer the target/,
    )
  })

  test('merged classes add up', async () => {
    const repairs = [{ kind: 'merge-classes', column: 'three', classes: ['low', 'mid'], into: 'rest' }]
    await open(csvFile({ ...numbers, three: full.three }), { target: 'three', repairs })
    await wrap(fixture('forest-three.onnx'))
    const { base, rows } = await call('rowShapley.compute', { rows: [0, 1], class: 'rest' })
    const expected = manifest['forest-three.onnx'].predictions.slice(0, 2).map(([, low, mid]) => low + mid)
    expectClose(
      rows.map(({ value }) => value.reduce((total, part) => total + part, base)),
      expected,
      1e-5,
    )
  })
})

test('a wrapped model is kept in the project, goes stale with the data, and serves other files', async () => {
  const name = 'xgboost2-categories.json'
  const path = join(scratchFolder(), 'kept.winnow')
  await call('project.create', { from: { file: fixture('rows.csv') }, setup: setupFor(manifest[name]), path })
  const wrapped = await wrap(scratchFile(name, readFileSync(fixture(name))), { trainedOnTheseRows: false })
  expect(wrapped).toMatchObject({ inSample: false, stale: false, classes: ['high', 'low', 'mid'] })

  await call('project.close', {})
  await call('project.open', { path })
  expect(await call('model.get', {})).toEqual(wrapped)
  expect((await call('project.log', {})).at(-1).text).toMatch(/Wrapped the model xgboost2-categories.json/)
  await call('project.configure', { seed: 5 })
  expect((await call('model.get', {})).stale).toBe(true)
  expect(await call('model.wrap', {})).toMatchObject({ inSample: false, stale: false })

  // Two rows lack most categories, so these are right only with the numbering that was settled at wrapping.
  const short = csvFile(firstRows(gappy, 2))
  const expected = manifest[name].predictions.slice(0, 2)
  const out = join(scratchFolder(), 'out.csv')
  await call('model.predictFile', { file: short, out })
  const { data } = Papa.parse(readFileSync(out, 'utf8').trim(), { header: true })
  expectClose(
    data.map((row) => wrapped.classes.map((each) => Number(row[`probability of ${each}`]))),
    expected,
    1e-5,
  )
  expect(data.map((row) => row.colour)).toEqual(gappy.colour.slice(0, 2))

  await open(short)
  expect((await wrap(path)).inSample).toBe(true)
  expectClose(await predictions(), expected, 1e-5)
  await expect(predictions({ first: 0, last: 2 })).rejects.toThrow(/no row 2/)
  await call('model.remove', {})
  await expect(predictions()).rejects.toThrow(/holds no wrapped model/)
})

test('the indices of a wrapped model tell a column that it uses from a copy that it never reads', async () => {
  const twice = (cells) => [...cells, ...cells, ...cells, ...cells]
  const columns = Object.fromEntries(
    Object.entries({ ...numbers, y: full.y }).map(([name, cells]) => [name, twice(cells)]),
  )
  await open(csvFile({ ...columns, copy: columns.a.map((cell) => 2 * cell) }), {
    target: 'y',
    learner: 'tree',
  })
  await wrap(fixture('xgboost3-dart.json'))
  const use = await call('modelUse.compute', {})
  const [used, copy] = ['a', 'copy'].map((name) => use.features.find((feature) => feature.name === name))
  expect(used.shuffled.low).toBeGreaterThan(0)
  expect(used.masked.value).toBeGreaterThan(0)
  expect([copy.shuffled.value, copy.masked.value].map(Math.abs).every((loss) => loss < 1e-12)).toBe(true)
  expect(Math.abs(used.total.value)).toBeLessThan(0.02)
  expect(copy.shapley.value).toBeGreaterThan(0.05)

  expect(await call('modelUse.get', {})).toEqual(use)
  await wrap(fixture('xgboost3-stopped.json'))
  expect((await call('modelUse.get', {})).stale).toBe(true)
})
