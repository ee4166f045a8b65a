import { packagePath } from '../../src-main/compute/locations.ts'
import { range } from '../../src-main/compute/statistics.ts'
import { csvFile } from '../support/scratch.ts'
import { expect, expectAccessible, test } from './fixtures.ts'
import { click, enter, goTo, importTable, openSealedTest, runToRecommendation } from './steps.ts'

const rows = range(150)

test('the Data screen asks about a follow-up time, and takes the answer', async ({ launch }) => {
  const { page, choose } = await launch()
  const columns = {
    x: rows.map(Math.sin),
    futime: rows.map((row) => 5 + ((37 * row) % 83)),
    status: rows.map((row) => row % 2),
  }
  await choose(csvFile(columns), () => click(page, 'Choose a file…'))
  await page.getByLabel('Column to predict').selectOption('status')
  await expect(page.getByRole('alert')).toContainText('Is "futime" a follow-up time')
  await expectAccessible(page)
  await click(page, 'Yes, predict survival')
  await expect(page.getByLabel('Column to predict')).toHaveValue('futime')
  await expect(page.getByLabel('Event column')).toHaveValue('status')
  await enter(page.getByLabel('Horizon'), '900')
  await expect(page.getByRole('alert')).toContainText('The rows show nothing of a horizon of 900')
  await enter(page.getByLabel('Horizon'), '')
  await expect(page.getByRole('main')).toContainText('1 column to judge')
})

test('the example of survival ends with Kaplan–Meier curves and calibration', async ({ launch }) => {
  const { page, choose } = await launch()
  await click(page, /Survival: time to relapse/)
  await expect(page.getByLabel('Event value')).toHaveValue('yes')
  await goTo(page, 'Exclude')
  await runToRecommendation(page)
  expect(await openSealedTest(page)).toEqual(['age', 'stage', 'marker', 'treatment'])
  await expect(page.getByRole('img', { name: /^Kaplan–Meier curves/ })).toBeVisible()
  await expect(page.getByRole('img', { name: /^Calibration/ })).toBeVisible()
  await expectAccessible(page)

  await goTo(page, 'Final model')
  await choose(packagePath('examples', 'survival.csv'), () => click(page, 'Choose a table…'))
  const hazard = page.getByRole('columnheader').getByText(/cumulative hazard by/)
  expect(await hazard.evaluate((p) => p.scrollWidth > p.clientWidth || p.scrollHeight > p.clientHeight)).toBe(
    false,
  )
})

test('a second target is added on the Data screen, and tested beside the first', async ({ launch }) => {
  const app = await launch()
  const { page } = app
  const [a, b, idle] = [1, 2.3, 5.1].map((pace) => rows.map((row) => Math.sin(pace * row)))
  const [fat, protein] = [a, b].map((own) => own.map((value, row) => value + 0.3 * Math.cos(row * row)))
  await importTable(app, csvFile({ a, b, idle, fat, protein }), 'fat')
  await page.getByLabel('Predict it as').selectOption('several')
  await page.getByLabel('Add a target').selectOption('protein')
  await expect(page.getByRole('navigation')).toContainText('Target: fat, protein')
  await goTo(page, 'Exclude')
  await runToRecommendation(page)
  expect(await openSealedTest(page)).toEqual(['a', 'b'])
  await expect(page.getByRole('table', { name: 'The metrics of protein' })).toBeVisible()
  await expectAccessible(page)
})
