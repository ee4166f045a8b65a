import { readFileSync } from 'node:fs'
import { smallTable } from '../support/small-table.ts'
import { expect, expectAccessible, test } from './fixtures.ts'
import { cellsOf, click, goTo, importTable, openSealedTest, runToRecommendation } from './steps.ts'

test('the analyst gives a column a direction, sees its cost, and saves the model as SQL', async ({
  launch,
}) => {
  const app = await launch()
  const { page } = app
  await importTable(app, smallTable(), 'y')
  await page.getByLabel('Direction of b').selectOption('down')
  await expect(page.getByLabel('Direction of y')).toBeHidden()

  await goTo(page, 'Model')
  await expect(page.getByText('the prediction never rises with b')).toBeVisible()
  await expect(page.getByRole('radio', { name: /Random forest/ })).toBeHidden()
  await page.getByRole('radio', { name: /Linear model/ }).check()
  await expect(page.getByText('the data go against a direction')).toBeVisible()
  await expect
    .poll(async () => parseFloat((await cellsOf(page, 'What the directions cost'))[0]?.[3]))
    .toBeCloseTo(0.2, 1)
  await expectAccessible(page)

  await goTo(page, 'Exclude')
  await runToRecommendation(page)
  expect(await openSealedTest(page)).toEqual(['a'])
  await goTo(page, 'Report')
  const query = readFileSync(await app.save(() => click(page, 'Scoring query as SQL')), 'utf8')
  expect(query).toMatch(/^SELECT[^]*new_rows\."a"/)
})
