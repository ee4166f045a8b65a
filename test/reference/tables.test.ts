import { expect, test } from 'vitest'
import { readTableFile } from '../../src-main/table/read/index.ts'
import { describeWithShared, sharedPath } from '../support/shared.ts'
import { build, cellsOf, flagsOf, profile } from '../support/tables.ts'

const read = async (...path) => (await readTableFile(sharedPath('data', ...path))).table

describeWithShared('the public tables', () => {
  test('Auto MPG as published, without a header, equals its clean copy', async () => {
    const [original, clean] = [await read('original', 'auto-mpg.data'), await read('auto-mpg.csv')]
    expect(Object.values(cellsOf(original))).toEqual(Object.values(cellsOf(clean)))
    expect(cellsOf(clean).horsepower.filter((value) => value === null)).toHaveLength(6)
  })

  test('the concrete workbook equals its clean copy', async () => {
    const [original, clean] = [await read('original', 'Concrete_Data.xls'), await read('concrete.csv')]
    const rounded = (table) =>
      table.columns.map(({ values }) => Array.from(values, (value) => value.toPrecision(12)))
    expect(rounded(original)).toEqual(rounded(clean))
  })

  const code = ['missing-code']
  test.each([
    ['concrete.csv', 'strength', undefined, {}],
    ['wine.csv', 'class', 3, {}],
    ['madelon.csv.gz', 'class', 2, {}],
    ['auto-mpg.csv', 'mpg', undefined, { car_name: ['identifier'] }],
    ['sms-spam.csv', 'label', 2, { text: ['free-text'] }],
    ['adult.csv', 'income', 2, { 'education-num': ['duplicate'], 'capital-gain': code }],
    [
      'pima-diabetes.csv',
      'Outcome',
      2,
      { Glucose: code, BloodPressure: code, SkinThickness: code, Insulin: code, BMI: code },
    ],
  ])('%s has the classes and flags that its documentation gives', async (file, target, classes, flags) => {
    const table = await read(file)
    expect(build(table, { target }).dataset.target.classes?.length).toBe(classes)
    expect(await flagsOf(table, { target })).toEqual(flags)
  })

  test('arrhythmia has 17 constant columns, 408 gaps, rare classes and a height of 780', async () => {
    const { columns, findings } = await profile(await read('arrhythmia.csv'), { target: 'class' })
    const ofKind = (kind) => findings.filter((finding) => finding.kind === kind)
    expect(ofKind('constant')[0].columns).toHaveLength(17)
    expect(columns.reduce((total, { missing }) => total + missing, 0)).toBe(408)
    expect(ofKind('outlier').map(({ columns }) => columns)).toEqual([['height']])
    expect(ofKind('rare-class')[0].remedies.map(({ label }) => label)).toContain('Predict 1 against the rest')
    expect(ofKind('leak')).toEqual([])
  })
})
