import { expect, expectAccessible, test } from './fixtures.ts'
import { button, cellsOf, click, enter, importTable, openTab, rank } from './steps.ts'
import { houses } from './tables.ts'

test('verdicts, pairs and shapes, and what a change of method does to them', async ({ launch }) => {
  const app = await launch()
  const { page } = app
  await importTable(app, houses(), 'price')
  await rank(page)
  const sentences = page.getByRole('list', { name: 'Each column in plain words' }).getByRole('listitem')
  await expect(sentences).toHaveCount(5)
  await expectAccessible(page)
  await click(page, /^Covered by other columns/)
  await expect(sentences.filter({ has: button(page, 'rooms') })).toContainText('area covers for it')
  await expect(button(page, 'age')).toBeHidden()

  await click(page, 'rooms')
  await click(page, 'Figures of price by rooms')
  const seen = (await cellsOf(page, 'price by rooms')).map((cells) => parseFloat(cells[2]))
  expect(seen.at(-1) - seen[0]).toBeGreaterThan(6)
  await expectAccessible(page)

  await openTab(page, 'Interaction')
  await click(page, 'Measure the pairs')
  await expect(
    page.getByRole('region', { name: 'Repeat each other' }).getByRole('listitem').first(),
  ).toContainText('area and rooms')
  await click(page, 'Choose columns…')
  await page.getByRole('checkbox', { name: 'moon' }).uncheck()
  await page.getByRole('checkbox', { name: 'door' }).uncheck()
  await expectAccessible(page)
  await click(page, 'Measure the pairs')
  await click(page, 'Figures of Interaction and redundancy')
  expect(await cellsOf(page, 'Interaction and redundancy')).toHaveLength(3)

  await openTab(page, 'Columns')
  await click(page, 'Method')
  await enter(page.getByLabel('Folds'), '1')
  await expect(page.getByRole('alert')).toContainText('“Folds” is unchanged')
  await expect(page.getByLabel('Folds')).toHaveValue('5')
  await click(page, 'Dismiss')
  await enter(page.getByLabel('Folds'), '3')
  await expect(page.getByText('Out of date.')).toBeVisible()
  await enter(page.getByLabel('Folds'), '5')
  await expect(page.getByText('Out of date.')).toBeHidden()
  await page.getByLabel('Estimator').selectOption('Least squares')
  await expect(page.getByText('Out of date.')).toBeVisible()
  await expect(page.getByRole('navigation')).toContainText('Out of date')
  await click(page, 'Switch to the dark theme')
  await expectAccessible(page)
  await click(page, 'Rank again')
  await expect(page.getByRole('definition').filter({ hasText: 'Least squares' })).toBeVisible()
  await expect(page.getByText('Out of date')).toHaveCount(0)
})
