import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { winnow } from '../support/cli.ts'
import { describeWithShared, sharedPath } from '../support/shared.ts'

const reference = (name) => JSON.parse(readFileSync(sharedPath('reference', name), 'utf8'))

const granger = (table, target, model, ...words) =>
  winnow([
    'explain',
    sharedPath('data', table),
    '--target',
    target,
    '--model',
    sharedPath('models', model),
    '--method',
    'granger',
    '--json',
    ...words,
  ])

describeWithShared('CXPlain targets', () => {
  test('Ω of the pima forest is NumPy’s', async () => {
    const expected = reference('pima-forest-cxplain-targets.json')
    const { json } = await granger(
      'pima-diabetes.csv',
      'Outcome',
      'pima-random-forest.onnx',
      '--mask',
      'mean',
      '--rows',
      '0-19',
    )
    expect(json.features).toEqual(expected.features)
    expect(json.rows.map(({ value }) => value)).toEqual(
      expected.omega.map((row) => row.map((share) => expect.closeTo(share, 4))),
    )
    expect(json.rows.map(({ change }) => change)).toEqual(
      expected.p_true_masked.map((masked, row) =>
        masked.map((p) =>
          expect.closeTo((expected.labels[row] ? 1 : -1) * (expected.p_true_full[row] - p), 5),
        ),
      ),
    )
  })

  test('an image’s features are all of its pixels, and a blank one has no effect', async () => {
    const image = ['--image', '28x28', '--divide', '255', '--train-rows', '20', '--rows', '5', '--block', '2']
    const { json } = await granger('mnist-3v8-test.csv.gz', 'label', 'mnist-3v8-cnn.onnx', ...image)
    const [{ value, change }] = json.rows
    expect([json.features.length, json.features[783], json.mask]).toEqual([
      784,
      'pixel783',
      'zero, 2×2 pixels at a time',
    ])
    expect(value.reduce((total, share) => total + share)).toBeCloseTo(1, 6)
    const top = value.indexOf(Math.max(...value))
    expect([top + 1, top + 28, top + 29].map((pixel) => value[pixel])).toEqual(Array(3).fill(value[top]))
    expect([change[0], change[top] > 0]).toEqual([0, true])
  })
})
