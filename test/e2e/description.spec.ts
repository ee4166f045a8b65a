import { smallTable } from '../support/small-table.ts'
import { expect, expectAccessible, test } from './fixtures.ts'
import { cellsOf, click, goTo, importTable, runToRecommendation } from './steps.ts'

test('the linear model is taken before the test, and the final model says how it acts', async ({
  launch,
}) => {
  const app = await launch()
  const { page } = app
  await importTable(app, smallTable(['a', 'b', 'noise']), 'y')
  await goTo(page, 'Exclude')
  await runToRecommendation(page)
  await click(page, /^Finish with/)
  await expect(page.getByRole('table', { name: 'What a simpler model costs' })).toContainText('Linear model')
  await page.getByRole('dialog').getByLabel('Final model').selectOption('linear')
  await click(page, 'Open the sealed test')
  await expect(page.getByRole('main')).toContainText('The kept columns are fitted by the linear model')
  await goTo(page, 'Final model')
  await expect(page.getByText('Higher a raises the predicted y.')).toBeVisible({ timeout: 0 })
  const [[name, coefficient]] = await cellsOf(page, 'Coefficients')
  expect([name, parseFloat(coefficient)]).toEqual(['a', expect.closeTo(2, 1)])
  await expectAccessible(page)
})
