import { cpSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import Papa from 'papaparse'
import { describe, expect, test } from 'vitest'
import { packagePath } from '../../src-main/compute/locations.ts'
import { csvFile, scratchFile, scratchFolder } from '../support/scratch.ts'
import { expectClose, fixture, manifest, sharedWorkbench } from './support.ts'

const { call, open, wrap, predictions } = sharedWorkbench()
const caseFile = (name) => packagePath('test', 'fixtures', 'cases', name)
const linesOf = (file) => readFileSync(file, 'utf8').trimEnd().split('\n')
const rowsOf = (file) => Papa.parse(linesOf(file).join('\n'), { header: true }).data
const oneRow = (file, row) => scratchFile('one.csv', `${linesOf(file)[0]}\n${linesOf(file)[row + 1]}\n`)

describe('a model gets its categories as the file spells them', () => {
  const file = caseFile('yes-y-no-category.csv')
  const truth = rowsOf(file).map(({ y }) => Number(y))

  test('in its score, its predictions, a scored file and Shapley values', async () => {
    await open(file, { target: 'y' })
    expect((await wrap(caseFile('yes-y-no-category.onnx'))).score.value).toBeGreaterThan(0.999)
    expectClose(await predictions(), truth, 0.06)
    const { listed, marks } = await call('model.predictFile', { file, using: 'wrapped', list: true })
    expectClose(listed.predictions, truth, 0.06)
    expect(marks).toEqual([])
    for (const apply of [undefined, file]) {
      const { rows } = await call('rowShapley.compute', { rows: [1, 5], apply })
      expect(rows.map(({ cells }) => cells[0])).toEqual(['Yes', 'Y'])
      expectClose(
        rows.map(({ prediction }) => prediction),
        [truth[1], truth[5]],
        0.06,
      )
    }
  })

  test('and so does a command', async () => {
    await open(csvFile({ u: [0, 0, 0, 0, 0], v: [0, 0, 0, 0, 0], kind: ['Y', 'Yes', 'No', ' No', 'Y'] }))
    await call('model.wrap', {
      from: { command: { words: [process.execPath, fixture('serve.ts'), 'lengths'] } },
    })
    expect(await predictions()).toEqual([[1], [3], [2], [3], [1]])
  })

  test('also in a later file, where Winnow took them for numbers, dates or gaps', async () => {
    const table = fixture('spelled.csv')
    await open(table, { target: 'y' })
    await wrap(fixture('printed-spelled.onnx'))
    const { listed, marks } = await call('model.predictFile', { file: table, using: 'wrapped', list: true })
    expectClose(listed.predictions, manifest['printed-spelled.onnx'].predictions, 1e-5)
    expect(marks).toEqual([])
  })

  test.each(['None', 'NA'])(
    'but %s is a gap to a model that does not know it, as it is to pandas',
    async (mark) => {
      const rows = rowsOf(fixture('rows.csv'))
      expect(rows.filter(({ colour }) => colour === '').length).toBeGreaterThan(0)
      await open(
        scratchFile('marked.csv', Papa.unparse(rows.map((row) => ({ ...row, colour: row.colour || mark })))),
      )
      for (const name of ['printed-mixed.onnx', 'xgboost2-categories.json']) {
        await wrap(fixture(name))
        const wanted = manifest[name].predictions
        expectClose(await predictions([...wanted.keys()]), wanted, 1e-5)
      }
    },
  )

  test('unless a repair changes them', async () => {
    await open(file, {
      target: 'y',
      repairs: [{ kind: 'merge-classes', column: 'k', classes: ['Y'], into: 'No' }],
    })
    await wrap(caseFile('yes-y-no-category.onnx'))
    const asNo = rowsOf(file).map(({ x }) => 3 * x + 2)
    expectClose(await predictions(), asNo, 0.06)
  })
})

describe('inputs made by get_dummies', () => {
  test.each(['xgboost3-dummies.ubj', 'lightgbm-dummies.txt', 'lightgbm-ordered-numbers.txt'])(
    '%s predicts a file of one row',
    async (name) => {
      for (const row of [0, 1, 2, 4]) {
        await open(oneRow(fixture('rows.csv'), row))
        await wrap(fixture(name))
        expectClose(await predictions(), [manifest[name].predictions[row]], 1e-5)
      }
    },
  )

  test('share one Shapley value, that of their column', async () => {
    await open(fixture('rows.csv'), { target: 'y' })
    const { inputs } = await wrap(fixture('xgboost3-dummies.ubj'))
    expect(inputs).toContainEqual({ input: 'size_small', column: 'size', indicates: 'small' })
    const { features } = await call('rowShapley.compute', { rows: [0] })
    expect(features).toEqual(['a', 'b c', 'zero', 'code', 'colour', 'size'])
  })

  const renamed = (from, to) =>
    scratchFile('model.txt', readFileSync(fixture('lightgbm-dummies.txt'), 'utf8').replaceAll(from, to))

  test('a measure that is named like one gets a question', async () => {
    await open(fixture('rows.csv'), { target: 'y' })
    await expect(wrap(renamed('b_c', 'size_in_cm'))).rejects.toThrow(/"size_in_cm" matches no column/)
  })

  test.each(['__', '-', '_=_'])('may be named with %s before the value', async (separator) => {
    const model = renamed(/ (code|colour|size)_/g, ` $1${separator}`)
    for (const row of [0, 1, 2, 4]) {
      await open(oneRow(fixture('rows.csv'), row))
      await wrap(model)
      expectClose(await predictions(), [manifest['lightgbm-dummies.txt'].predictions[row]], 1e-5)
    }
  })

  test('with a prefix of their own are mapped by choice', async () => {
    await open(fixture('rows.csv'), { target: 'y' })
    const inputs = ['large', 'medium', 'small', 'nan'].map((value) => ({
      input: `s_${value}`,
      column: 'size',
    }))
    await wrap(renamed(/ size_/g, ' s_'), { inputs })
    expectClose(await predictions(), manifest['lightgbm-dummies.txt'].predictions, 1e-5)
  })
})

describe('a Keras 3 model', () => {
  const table = caseFile('three-numbers.csv')

  function withLayers(added) {
    const folder = scratchFolder()
    cpSync(caseFile('keras3-batch-shape-model'), folder, { recursive: true })
    const json = JSON.parse(readFileSync(join(folder, 'model.json'), 'utf8'))
    const layers = added.map(([class_name, config]) => ({ class_name, config: { name: 'added', ...config } }))
    json.modelTopology.model_config.config.layers.splice(1, 0, ...layers)
    writeFileSync(join(folder, 'model.json'), JSON.stringify(json))
    return folder
  }

  test.each([[[]], [[['Flatten']]]])('gives its closed form, with the added layers %j', async (added) => {
    await open(table, { target: 'y' })
    await wrap(withLayers(added))
    expectClose(
      await predictions(),
      rowsOf(table).map(({ a, b }) => 2 * a + Number(b) + 0.5),
      1e-4,
    )
  })

  test.each([
    ['UpSampling2D', { interpolation: 'bilinear' }, /interpolation/],
    ['Conv1D', { padding: 'causal' }, /causal/],
    ['DepthwiseConv2D', { dilation_rate: [2, 2] }, /dilated/],
    ['RandomCrop', { height: 2, width: 2 }, /RandomCrop/],
  ])('is refused where TensorFlow.js would run %s otherwise', async (name, config, cause) => {
    await open(table, { target: 'y' })
    await expect(wrap(withLayers([[name, config]]))).rejects.toThrow(cause)
  })
})

test.each(['tree', 'imputer'])('a float64 %s is refused with lines that export float32', async (name) => {
  await open(fixture('full.csv'))
  await expect(wrap(fixture(`float64-${name}.onnx`))).rejects.toThrow(/float64.*float32.*export_sklearn\.py/s)
})

test('a model is never bound to another target by scoring it again', async () => {
  await open(fixture('rows.csv'), { target: 'y' })
  await wrap(fixture('printed-tree.onnx'))
  for (const target of ['a', 'three']) {
    await call('project.configure', { target })
    for (const request of [{}, { wrapping: {} }])
      await expect(call('model.wrap', request)).rejects.toThrow(/wrapped to predict "y"/)
  }
  await call('project.configure', { target: 'y' })
  expect((await call('model.wrap', {})).target).toBe('y')

  await open(fixture('rows.csv'))
  await wrap(fixture('printed-tree.onnx'))
  await call('project.configure', { target: 'a' })
  await expect(call('model.wrap', {})).rejects.toThrow(/reads "a", so it cannot predict it/)
})

test('a row joins the saved Shapley values against their own background', async () => {
  await open(fixture('rows.csv'), { target: 'three' })
  await wrap(fixture('printed-imputer.onnx'))
  const terms = { background: { first: 3, last: 9 }, class: 'low' }
  const together = await call('rowShapley.compute', { ...terms, rows: [0, 1, 2] })
  await call('rowShapley.compute', { ...terms, rows: [0, 2] })
  expect(await call('rowShapley.addRow', { row: 1 })).toEqual(together)

  await call('project.configure', { seed: 5 })
  await expect(call('rowShapley.addRow', { row: 4 })).rejects.toThrow(/up to date/)
  await call('rowShapley.compute', { rows: [0], apply: fixture('full.csv') })
  await expect(call('rowShapley.addRow', { row: 4 })).rejects.toThrow(/rows of full\.csv/)
})

test("an image model's size comes from its input", async () => {
  const pixels = rowsOf(fixture('pixels.csv'))
  const column = (cell) => Array.from({ length: 42 }, (_, row) => cell(row))
  const columns = Object.keys(pixels[0]).map((name) => [
    name,
    column((row) => (Number(pixels[row % 6][name]) + row) % 256),
  ])
  await open(csvFile({ ...Object.fromEntries(columns), y: column((row) => 'pqr'[row % 3]) }), { target: 'y' })
  await wrap(fixture('channels-first.onnx'), { divide: 255 })
  const image = { height: 5, width: 6, channels: 3 }
  expect((await call('cxplain.subjects', {})).image).toEqual(image)
  expect((await call('rowShapley.compute', { rows: [0], background: [1] })).image).toEqual(image)
})

test('a table of only text has no Shapley values, and says what it has', async () => {
  const rows = Array.from({ length: 60 }, (_, row) => row)
  const text = rows.map((row) => `the parcel number ${row} came ${row % 2 ? 'late' : 'early'} again`)
  await open(csvFile({ text, y: rows.map((row) => row % 2) }), { target: 'y', learner: 'linear' })
  await expect(call('rowShapley.compute', { rows: [0] })).rejects.toThrow(/which words.*CXPlain/)
})
