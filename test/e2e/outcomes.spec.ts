import { range } from '../../src-main/compute/statistics.ts'
import { csvFile } from '../support/scratch.ts'
import { expect, expectAccessible, test } from './fixtures.ts'
import { click, enter, goTo, importTable, openSealedTest, runToRecommendation } from './steps.ts'

test('the Data screen says why it chose a task, and changes it in one click', async ({ launch }) => {
  const app = await launch()
  const { page } = app
  const medal = range(90).map((row) => ['gold', 'silver', 'bronze'][row % 3])
  const stars = range(90).map((row) => 1 + (row % 5))
  await importTable(app, csvFile({ x: range(90).map(Math.sin), stars, medal }), 'stars')
  await expect(page.getByText('as ordered grades, because it holds small whole numbers')).toBeVisible()
  await expectAccessible(page)
  await click(page, 'a count')
  await expect(page.getByLabel('Predict it as')).toHaveValue('count')
  await expect(page.getByLabel('Exposure', { exact: true })).toHaveValue('')

  await page.getByLabel('Column to predict').selectOption('medal')
  await click(page, 'ordered grades')
  await expect(page.getByRole('main')).toContainText('The order of the grades of "medal" is not known')
  await enter(page.getByLabel('Grades, lowest first'), 'bronze\nsilver\ngold')
  await expect(page.getByRole('main')).toContainText('2 columns to judge')
})

test('the example of claims ends with lift, and actual against expected', async ({ launch }) => {
  const { page } = await launch()
  await click(page, /Motor claims/)
  await expect(page.getByLabel('Exposure', { exact: true })).toHaveValue('years_insured')
  await goTo(page, 'Model')
  await expect(page.getByRole('row', { name: /^Additive model with no link/ })).toBeVisible()
  await goTo(page, 'Exclude')
  await runToRecommendation(page)
  expect(await openSealedTest(page)).toEqual(['driver_age', 'engine_kw', 'area', 'no_claim_years'])
  await expect(page.getByRole('img', { name: /^Lift/ })).toBeVisible()
  await expect(page.getByRole('img', { name: /^Actual against expected/ })).toBeVisible()
  await expectAccessible(page)
})
