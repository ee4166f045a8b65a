import { range } from '../../src-main/compute/statistics.ts'
import { csvFile, scratchFile } from '../support/scratch.ts'
import { expect, expectAccessible, test } from './fixtures.ts'
import {
  button,
  cellsOf,
  click,
  enter,
  goTo,
  importTable,
  openSealedTest,
  openTab,
  rank,
  runToRecommendation,
} from './steps.ts'
import { census, clinic, houses } from './tables.ts'

const dialogOf = (page) => page.getByRole('dialog')

test('an ambiguous file is settled in the window, and can be read again', async ({ launch }) => {
  const { page, choose } = await launch()
  const text = 'Größe;<b>Tag</b>;PLZ\n1,250;03/04/2025;10115\n2,500;05/04/2025;80331\n'
  await choose(scratchFile('export.csv', Buffer.from(text, 'latin1')), () => click(page, 'Choose a file…'))
  const dialog = dialogOf(page)
  await expect(dialog.getByRole('alert')).toContainText('not valid UTF-8')
  await dialog.getByLabel('Encoding').selectOption('windows-1252')
  await expect(dialog.getByRole('alert')).toContainText(
    'could be 1250 or 1.25. Name the decimal mark: “Point” for',
  )
  await expectAccessible(page)
  await dialog.getByLabel('Decimal mark').selectOption(',')
  await dialog.getByLabel('Dates').selectOption('dmy')
  await expect(dialog.getByRole('status')).toContainText('2 rows, 3 columns')
  await expectAccessible(page)
  await click(page, 'Import')
  await expect(dialog).toBeHidden()

  await expect(page.getByLabel('Type of <b>Tag</b>')).toHaveValue('date')
  await page.getByLabel('Type of PLZ').selectOption('category')
  await expect(page.getByRole('row', { name: /^PLZ/ })).toContainText('2 values')
  await openTab(page, 'Rows')
  await expect
    .poll(async () => (await cellsOf(page, 'Rows'))[0])
    .toEqual(['0', '1.25', '2025-04-03', '10115'])

  await click(page, 'Reading options…')
  await dialog.getByLabel('Dates').selectOption('mdy')
  await click(page, 'Read it this way')
  await expect.poll(async () => (await cellsOf(page, 'Rows'))[0][2]).toBe('2025-03-04')
})

test('remedies, roles, repairs and groups change what is studied', async ({ launch }) => {
  const app = await launch()
  const { page } = app
  const judged = page.getByText(/columns to judge/)
  await importTable(app, clinic(), 'class')
  await expect(judged).toContainText('49 columns')

  await expectAccessible(page)
  await click(page, 'Predict 1 against the rest')
  await expect(page.getByLabel('Positive class')).toHaveValue('other')
  await click(page, 'Treat as missing')
  await expect(page.getByRole('row', { name: /^height/ })).toContainText('0.3%')

  await expect(page.getByLabel('Role of ragged')).toHaveValue('ignore')
  await page.getByLabel('Role of ragged').selectOption('feature')
  await expect(judged).toContainText('50 columns')
  await page.getByLabel('Role of heart_rate').selectOption('protect')
  await expect(judged).toContainText('49 columns')

  await openTab(page, 'Repairs')
  await click(page, 'Filter the rows…')
  await dialogOf(page).getByLabel('Use the rows where it').selectOption('>=')
  await dialogOf(page).getByLabel('Value', { exact: true }).fill('160')
  await expectAccessible(page)
  await click(page, 'Add the repair')
  await expect(page.getByRole('list', { name: 'Repairs' }).getByRole('listitem')).toHaveText([
    /merged into "other"/,
    /values above \d+ count as missing. That changes 1 cell/,
    /Only rows where "height" >= 160 are used. That leaves out \d+ rows/,
  ])
  await click(page, /^Remove: Only rows/)
  await expect(judged).toContainText('on 256 rows')

  await openTab(page, 'Column groups')
  await click(page, 'Add a group…')
  await dialogOf(page).getByLabel('Name', { exact: true }).fill('lead V1')
  await dialogOf(page).getByLabel('Columns named like').fill('V1_*')
  await button(page, 'Add the group').dblclick()
  await expect(judged).toContainText('41 columns')

  await openTab(page, 'Test set and sample')
  await enter(page.getByLabel('Work on a sample of'), '100')
  await expect(judged).toContainText('on 80 rows')
  await expect(page.getByRole('tab', { name: 'Column groups (1)' })).toBeVisible()
})

test('a table of 1000 columns draws only what is in view', async ({ launch }) => {
  const app = await launch()
  const { page } = app
  const columns = range(1000).map((column) => [
    `c${column}`,
    range(40).map((row) => Math.sin(row * (column + 1)).toFixed(2)),
  ])
  await importTable(app, csvFile(Object.fromEntries(columns)), 'c0')
  await page
    .getByRole('group', { name: 'Columns', exact: true })
    .evaluate((list) => list.scrollTo(0, list.scrollHeight))
  await expect(page.getByLabel('Role of c999')).toBeVisible()
  expect((await cellsOf(page, 'Columns')).length).toBeLessThan(40)
  await page.getByLabel('Find a column').fill('c512')
  await expect.poll(async () => (await cellsOf(page, 'Columns')).map(([name]) => name)).toEqual(['c512'])
})

test('a later file is checked against the final choice', async ({ launch }) => {
  const app = await launch()
  const { page, choose } = app
  await importTable(app, census(1), 'income')
  await goTo(page, 'Exclude')
  await runToRecommendation(page)
  await openSealedTest(page)
  await goTo(page, 'Report')
  await openTab(page, 'Check on new data')

  await choose(houses(), () => click(page, 'Choose a file…'))
  await expect(page.getByRole('alert')).toContainText('houses.csv lacks')
  await choose(census(2, ['Sales', 'Pilot']), () => click(page, 'Choose a file…'))
  await expect(page.getByRole('table', { name: 'Scores' })).toContainText('AUC', { timeout: 0 })
  expect((await cellsOf(page, 'Drift'))[0]).toMatchObject({
    0: 'occupation',
    2: 'large',
    6: expect.stringMatching(/^Pilot/),
  })
  await expect(page.getByRole('row', { name: /^Kept both times/ })).toContainText('relationship')
  await expectAccessible(page)
})

test('changing the positive class or a type back makes the results current again', async ({ launch }) => {
  const app = await launch()
  const { page } = app
  const rows = range(60).map((row) => `${row % 7},${row % 5},${row % 7 > 3 ? 'yes' : 'no'}`)
  await importTable(app, scratchFile('small.csv', `a,b,y\n${rows.join('\n')}\n`), 'y')
  await rank(page)
  await goTo(page, 'Data')
  for (const [label, other, first] of [
    ['Positive class', 'no', 'yes'],
    ['Type of b', 'category', 'number'],
  ]) {
    await page.getByLabel(label).selectOption(other)
    await expect(page.getByRole('navigation')).toContainText('Out of date')
    await page.getByLabel(label).selectOption(first)
    await expect(page.getByRole('navigation')).toContainText('2 columns ranked')
  }
})

test('a dropped file is named or opened, and its totals and repairs can be taken back', async ({
  launch,
}) => {
  const app = await launch()
  const { page } = app
  const drop = (name, text) =>
    page.getByRole('heading', { level: 1 }).evaluate(
      (heading, file) => {
        const dataTransfer = new DataTransfer()
        dataTransfer.items.add(new File([file.text], file.name))
        heading.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }))
      },
      { name, text },
    )
  test.skip(test.info().project.name === 'electron', 'A file that is made in the page has no path.')
  await importTable(app, houses(), 'price')
  await drop('report.csv', '%PDF-1.4\n')
  await expect(dialogOf(page).getByRole('alert')).toContainText('is a PDF document')
  await expect(button(page, 'Import')).toBeDisabled()
  await click(page, 'Cancel')

  const rows = range(40).map((row) => `Ort ${row % 4};${['9,99', 9, 99, '12,5'][row % 4]};${row * row}`)
  await drop('shops.csv', `ort;preis;y\n${rows.join('\n')}\nInsgesamt;1304,9;20540\n`)
  await expect(page.getByText('shops.csv: 40 rows')).toBeVisible()
  await openTab(page, 'Repairs')
  const repairs = page.getByRole('list', { name: 'Repairs' }).getByRole('listitem')
  for (const count of [1, 2]) {
    await click(page, 'Mark values as missing…')
    await dialogOf(page).getByLabel('Column').selectOption('preis')
    await dialogOf(page).getByLabel('Values that mean').fill('9,99')
    await click(page, 'Add the repair')
    await expect(repairs).toHaveCount(count)
  }
  await expect(repairs.last()).toContainText('changes 0 cells')
  await repairs.first().getByRole('button').click()
  await expect(repairs).toHaveText([/9.99 counts as missing. That changes 10 cells/])

  await click(page, 'Reading options…')
  await dialogOf(page).getByLabel('Totals').selectOption('keep')
  await expect(dialogOf(page).getByRole('status')).toContainText('41 rows')
  await click(page, 'Read it this way')
  await expect(page.getByText('shops.csv: 41 rows')).toBeVisible()
})
