import { readFileSync } from 'node:fs'
import Papa from 'papaparse'
import { expect, test } from 'vitest'
import { winnow } from '../support/cli.ts'
import { describeWithShared, sharedPath } from '../support/shared.ts'
import { expectClose, sharedWorkbench } from '../wrapped/support.ts'

const pima = ['pima-diabetes.csv', 'Outcome']
const concrete = ['concrete.csv', 'strength']

function expectedOf(model) {
  const text = readFileSync(sharedPath('models', model.replace(/\.\w+$/, '.expected.csv')), 'utf8')
  const { data, meta } = Papa.parse(text.trim(), { header: true, dynamicTyping: true })
  const fields = meta.fields.filter((field) => /^p_|^prediction$/.test(field))
  return {
    classes: fields[0] === 'prediction' ? null : fields.map((field) => field.slice('p_'.length)),
    predictions: data.map((row) => fields.map((field) => row[field])),
  }
}

describeWithShared('exported models', () => {
  const { call, open, wrap } = sharedWorkbench()

  test.each([
    ['pima-random-forest.onnx', ...pima, 1e-5],
    ['pima-lightgbm.onnx', ...pima, 1e-5],
    ['pima-lightgbm.txt', ...pima, 1e-12],
    ['pima-mlp-batch1.onnx', ...pima, 1e-5],
    ['wine-logistic.onnx', 'wine.csv', 'class', 1e-5],
    ['adult-pipeline.onnx', 'adult.csv', 'income', 1e-5],
    ['concrete-xgboost.onnx', ...concrete, 2e-4],
    ['concrete-xgboost.json', ...concrete, 2e-4],
    ['auto-mpg-ridge-float64.onnx', 'auto-mpg.csv', 'mpg', 1e-12],
    ['mnist-3v8-cnn.onnx', 'mnist-3v8-test.csv.gz', 'label', 1e-5],
  ])('%s predicts what its library does', async (model, table, target, tolerance) => {
    await open(sharedPath('data', table), { target })
    const { score } = await wrap(sharedPath('models', model), target === 'label' ? { divide: 255 } : {})
    expect(score.value).toBeGreaterThan(score.baseline + 0.05)
    const found = await call('model.predict', { rows: { first: 0, last: 49 } })
    const expected = expectedOf(model)
    expect(found.classes).toEqual(expected.classes)
    expectClose(found.predictions, expected.predictions, tolerance)
  })

  test("explain --method shap gives shap's exact values", async () => {
    const reference = JSON.parse(readFileSync(sharedPath('reference', 'pima-forest-exact-shap.json'), 'utf8'))
    const model = ['--model', sharedPath('models', 'pima-random-forest.onnx'), '--threads', '1']
    const asked = '--method shap --rows 0-4 --background 100-119 --json'.split(' ')
    const { json } = await winnow([
      'explain',
      sharedPath('data', pima[0]),
      '--target',
      pima[1],
      ...model,
      ...asked,
    ])
    expect(json.features).toEqual(reference.features)
    expectClose(
      json.rows.map(({ value }) => value),
      reference.shap_values,
      1e-6,
    )
    expect(json.base).toBeCloseTo(reference.base_value, 6)
  })
})
