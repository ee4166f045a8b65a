import { statSync } from 'node:fs'
import { expect, expectAccessible, test } from './fixtures.ts'
import {
  button,
  cellsOf,
  click,
  enter,
  exportPdf,
  goTo,
  importTable,
  openSealedTest,
  openTab,
  rank,
  runToRecommendation,
} from './steps.ts'
import { census, clinic } from './tables.ts'

async function addRepair(page, kind, fill) {
  await openTab(page, 'Repairs')
  await click(page, kind)
  const dialog = page.getByRole('dialog')
  await fill(dialog)
  await click(page, 'Add the repair')
  await expect(dialog).toBeHidden()
}

test('a census table is cut down for a model-risk review', async ({ launch }) => {
  const app = await launch()
  const { page } = app
  await importTable(app, census(1), 'income')
  await page.getByLabel('Role of sex').selectOption('Protected')
  await addRepair(page, 'Mark values as missing…', async (dialog) => {
    await dialog.getByLabel('Column').selectOption('capital-gain')
    await dialog.getByLabel('not recorded').fill('99999')
  })
  await rank(page)

  await goTo(page, 'Exclude')
  await page.getByLabel('Metric', { exact: true }).selectOption('AUC')
  await expect(page.getByText('The most AUC')).toBeVisible()
  await enter(page.getByLabel('Tolerance'), '0.03')
  await runToRecommendation(page)
  expect(await openSealedTest(page)).toEqual(['education-num', 'relationship'])
  await expect(page.getByRole('region', { name: 'Protected columns' })).toContainText(/sex.*relationship/)
  expect((await cellsOf(page, 'AUC by sex')).map(([name]) => name.split(' ')[0]).sort()).toEqual([
    'Female',
    'Male',
  ])
  for (const name of [/^ROC curve/, /^Calibration/])
    await expect(page.getByRole('img', { name })).toBeVisible()
  const [, , keptAuc] = (await cellsOf(page, 'Sealed test')).find(([metric]) => metric.startsWith('AUC'))
  expect(parseFloat(keptAuc)).toBeGreaterThan(0.85)
  await expectAccessible(page)

  await click(page, 'Go to the report')
  expect(statSync(await app.save(() => click(page, 'Final model as ONNX'))).size).toBeGreaterThan(1000)
  await openTab(page, 'Check on new data')
  await app.choose(census(2, ['Sales', 'Craft', 'Farming']), () => click(page, 'Choose a file…'))
  await expect(page.getByRole('table', { name: 'Drift' })).toContainText('Farming')
  await expectAccessible(page)

  await openTab(page, 'Export')
  const report = await exportPdf(app)
  for (const words of [keptAuc, '99999', 'relationship', 'Female', 'census-2.csv'])
    expect(report).toContain(words)
})

test('a wide clinical table is cut down on sensitivity', async ({ launch }) => {
  const app = await launch()
  const { page } = app
  await importTable(app, clinic(), 'class')
  await page.getByLabel('Predict it as').selectOption('classification')
  await addRepair(page, 'Set a valid range…', async (dialog) => {
    await dialog.getByLabel('Column').selectOption('height')
    await dialog.getByLabel('Highest valid value').fill('230')
  })
  await addRepair(page, 'Merge classes…', async (dialog) => {
    for (const name of ['2', '6', '10', '15'])
      await dialog.getByRole('checkbox', { name: new RegExp(`^${name} `) }).check()
    await dialog.getByLabel('Name of the merged class').fill('abnormal')
  })
  await page.getByLabel('Positive class').selectOption('abnormal')

  await goTo(page, 'Exclude')
  await page.getByLabel('Metric', { exact: true }).selectOption('Sensitivity')
  await enter(page.getByLabel('Cut-off'), '0.3')
  await runToRecommendation(page)
  await expect(page.getByRole('table', { name: 'Steps' })).toContainText('Screened')
  await expect(button(page, 'Finish with 2 columns…')).toBeVisible()
  expect(await openSealedTest(page)).toEqual(['qrs_duration', 'heart_rate'])
  const [, , , found] = (await cellsOf(page, 'Each class in the sealed rows')).find(([name]) =>
    name.startsWith('abnormal'),
  )
  expect(parseFloat(found)).toBeGreaterThan(0.85)
  await expect(page.getByRole('group', { name: 'Confusion matrix: kept columns' })).toBeVisible()
  await click(page, 'Switch to the dark theme')
  await expectAccessible(page)

  await click(page, 'Go to the report')
  await page.getByLabel('Paper').selectOption('A4')
  const report = await exportPdf(app)
  for (const words of ['qrs_duration', 'Sensitivity', found, '230', 'abnormal'])
    expect(report).toContain(words)
})
