import { readFileSync } from 'node:fs'
import { scratchFile } from '../support/scratch.ts'
import { expect, expectAccessible, test } from './fixtures.ts'
import {
  button,
  cellsOf,
  click,
  enter,
  exportCsv,
  goTo,
  importTable,
  openSealedTest,
  rank,
  removeSuggested,
  runToRecommendation,
} from './steps.ts'
import { houses } from './tables.ts'

test('from a file to a CSV of the choice, with the app closed on the way', async ({ launch }) => {
  const first = await launch()
  await expect(button(first.page, /^XOR/)).toBeVisible()
  await expectAccessible(first.page)
  await importTable(first, houses(), 'price')
  await click(first.page, 'Next: Model')
  await first.page.getByRole('radio', { name: /^Linear model/ }).check()
  await rank(first.page)
  await expect(first.page.getByText('Linear model').last()).toBeVisible()
  await click(first.page, 'Next: Exclude')
  await click(first.page, 'Go step by step')
  await removeSuggested(first.page)
  await removeSuggested(first.page)
  await expect(first.page.getByRole('status', { name: 'Last step' })).toContainText(
    /Foretold -?0\.0\d\d, measured -?0\.0\d\d/,
  )
  const steps = await cellsOf(first.page, 'Steps')
  expect(steps).toHaveLength(2)
  await first.close()

  const app = await launch()
  const { page } = app
  await click(page, /^houses/)
  await expect(page.getByRole('heading', { name: '3 of 5 columns left' })).toBeVisible()
  expect(await cellsOf(page, 'Steps')).toEqual(steps)
  await runToRecommendation(page)
  expect(await openSealedTest(page)).toEqual(['area', 'age'])

  await click(page, 'Next: Final model')
  await expect(page.getByText('then refitted on every row: 300 in all')).toBeVisible()
  const offers = scratchFile('offers.csv', 'age;offer;area\n10;A;1,200\nold;B;90\n')
  await app.choose(offers, () => click(page, 'Choose a table…'))
  await expect(page.getByRole('alert')).toContainText('could be 1200 or 1.2')
  await page.getByLabel('Decimal mark').selectOption('.')
  await expect(page.getByText('2 rows scored, 2 with a marked cell')).toBeVisible()
  await enter(page.getByLabel('Reasons for each row'), '1')
  await page.getByLabel('Format of tables').selectOption('CSV for programs')
  await expectAccessible(page)
  const scored = readFileSync(await app.save(() => click(page, 'Save as CSV…')), 'utf8')
  expect(scored).toMatch(/\n10,A,.*,area,.*outside the training range.*\r\nold,B,.*unreadable/)

  await goTo(page, 'Report')
  expect(await exportCsv(app, 'Tested rows')).toHaveLength(60)
  const reduced = await exportCsv(app, 'Reduced table')
  expect(reduced).toHaveLength(300)
  expect(Object.keys(reduced[0])).toEqual(['area', 'age', 'price'])
  expect(await exportCsv(app, 'Summary')).toHaveLength(5)
  await expect(page.getByLabel('Code', { exact: true })).toHaveValue(/"area",\s+"age"/)
  await expectAccessible(page)
})

test('the XOR example shows totals of 1 and Shapley effects of a half, and its chart can be saved', async ({
  launch,
}) => {
  const { page, save } = await launch()
  await click(page, /^XOR/)
  await rank(page)
  await click(page, 'Figures of Importance of each column')
  const strongest = (await cellsOf(page, 'Importance of each column')).slice(0, 2)
  for (const [, total, shapley] of strongest) {
    expect(parseFloat(total)).toBeCloseTo(1, 1)
    expect(parseFloat(shapley)).toBeCloseTo(0.5, 1)
  }

  const svg = readFileSync(await save(() => click(page, /as SVG$/)), 'utf8')
  expect(svg).toMatch(/^<svg /)
  expect(svg).toContain(`>${strongest[0][0]}</text>`)
  const png = readFileSync(await save(() => click(page, /as PNG$/)))
  expect(png.subarray(1, 4).toString()).toBe('PNG')
  expect(png.readUInt32BE(16)).toBeGreaterThan(1000)
})

test('a file that cannot be used says why, and the way on is plain', async ({ launch }) => {
  const { page, choose } = await launch()
  await choose(scratchFile('empty.csv', ''), () => click(page, 'Choose a file…'))
  await expect(page.getByRole('dialog')).toContainText(/empty/)
  await expectAccessible(page)
  await page.keyboard.press('Escape')

  await choose(scratchFile('notes.winnow', 'not a project'), () => click(page, 'Choose a file…'))
  await expect(page.getByRole('alert')).toContainText('notes.winnow')
  await click(page, 'Dismiss')

  const dropped = await page.evaluateHandle(() => {
    const transfer = new DataTransfer()
    transfer.items.add(new File([`x,y\n${'1,5\n2,5\n'.repeat(20)}`], 'flat.csv'))
    return transfer
  })
  test.skip(test.info().project.name === 'electron', 'A file made in the page has no path.')
  await page.getByRole('group', { name: /^Drop a table/ }).dispatchEvent('drop', { dataTransfer: dropped })
  await expect(page.getByRole('navigation')).toContainText('Choose a target')
  await page.getByRole('button', { name: /^Exclude/ }).click()
  await click(page, 'Go to Data')
  await page.getByLabel('Column to predict').selectOption('y')
  await expect(page.getByRole('alert').first()).toContainText(/one value/)
})
