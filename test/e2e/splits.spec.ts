import { packagePath } from '../../src-main/compute/locations.ts'
import { expect, expectAccessible, test } from './fixtures.ts'
import { click, goTo, importTable, openSealedTest, openTab, runToRecommendation } from './steps.ts'

const casePath = (name) => packagePath('test', 'fixtures', 'cases', `${name}.csv`)

test('a found group is shown and taken back, and the window asks whether the order is time', async ({
  launch,
}) => {
  const window = await launch()
  const { page } = window
  await importTable(window, casePath('monthly-panel'), 'y')
  await expect(page.getByLabel('Role of customer')).toHaveValue('group')
  await click(page, 'Do not group')
  await expect(page.getByLabel('Role of customer')).toHaveValue('feature')
  await click(page, 'Group by customer')
  await page.getByLabel('Role of date').selectOption('time')
  await openTab(page, 'Test set and sample')
  await expect(page.getByText('The 100 sealed rows are the latest by date')).toBeVisible()
  await page.getByLabel('Test on').selectOption('new-groups')
  await expect(page.getByText('268 of the 602 rows')).toBeVisible()
  await expectAccessible(page)

  const other = await launch()
  await importTable(other, casePath('random-walk'), 'y')
  await other.page.getByLabel('Role of day').selectOption('ignore')
  await goTo(other.page, 'Exclude')
  await runToRecommendation(other.page)
  await openSealedTest(other.page)
  await expect(other.page.getByText('Is the order of the rows time?')).toBeVisible()
  await click(other.page, 'Yes, oldest first')
  await expect(other.page.getByText('Is the order of the rows time?')).toBeHidden()
  await goTo(other.page, 'Data')
  await openTab(other.page, 'Test set and sample')
  await expect(other.page.getByText('the latest by the order of the file')).toBeVisible()
})
