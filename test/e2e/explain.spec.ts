import { readFileSync } from 'node:fs'
import { createRandom } from '../../src-main/compute/random.ts'
import { range } from '../../src-main/compute/statistics.ts'
import { writeDiscImages } from '../support/image-folders.ts'
import { csvFile, scratchFolder } from '../support/scratch.ts'
import { expect, expectAccessible, test } from './fixtures.ts'
import { cellsOf, click, enter, goTo, importTable } from './steps.ts'

async function train(page) {
  await goTo(page, 'Explain')
  await enter(page.getByLabel('Members'), '3')
  await click(page, 'Train the explainer')
  await expect(page.getByText(/^Error on .* held-out rows/)).toBeVisible({ timeout: 0 })
}

async function savedSvg({ page, save }, title) {
  return readFileSync(await save(() => click(page, `Save ${title} as SVG`)), 'utf8')
}

test('a table is explained row by row, and then a file without labels', async ({ launch }) => {
  const random = createRandom(1)
  const [left, right] = range(2).map(() => range(400).map(() => Math.round(100 * random())))
  const side = range(400).map(() => (random() < 0.5 ? 'left' : 'right'))
  const y = side.map((name, row) => ({ left, right })[name][row])
  const app = await launch()
  const { page } = app
  await importTable(app, csvFile({ side, left, right, y }), 'y')
  await train(page)
  await expect(page.getByText('With fewer than 20 members')).toBeVisible()
  await expect(page.getByRole('img', { name: /^Global importance/ })).toBeVisible()
  await expect(page.getByRole('img', { name: /^Loss by epoch/ })).toBeVisible()
  await expectAccessible(page)

  const unlabelled = csvFile({ side: ['left', 'right'], left: [95, 95], right: [90, 90] }, 'new.csv')
  await app.choose(unlabelled, () => click(page, 'Explain another file…'))
  await expect(page.getByText('2 rows of new.csv')).toBeVisible()
  const leader = async (row) => (await cellsOf(page, `Importance in row ${row}`))[0]?.join(' ')
  await expect.poll(() => leader(0)).toMatch(/^left 95 +0\.\d+ \(0\.\d+ to [01]\.\d+\)/)
  await enter(page.getByRole('spinbutton', { name: 'Row' }), '1')
  await expect.poll(() => leader(1)).toMatch(/^right 90 /)
  await expect(page.getByText(/^The predicted y is (8|9)\d/)).toBeVisible()
  expect(await savedSvg(app, 'Importance in row 1')).toMatch(/right = 90.*Row 1 of new\.csv/s)

  await enter(page.getByRole('spinbutton', { name: 'Row' }), '0')
  await expect.poll(() => leader(0)).toMatch(/^left 95 /)
  const second = csvFile({ side: ['right'], left: [40], right: [5] }, 'second.csv')
  await app.choose(second, () => click(page, 'Explain another file…'))
  await expect.poll(() => leader(0)).toMatch(/^right 5 /)

  await click(page, 'Change settings')
  await page.getByLabel('Method', { exact: true }).selectOption('granger')
  await click(page, 'Measure importance')
  await click(page, 'Show the explainer')
  await expect(page.getByText(/^Error on .* held-out rows/)).toBeVisible()
})

test('the words of a message are highlighted, and its markup stays text', async ({ launch }) => {
  const message = range(150).map(
    (row) => `${row % 3 ? 'Hello' : 'Prize'} for <b>guest</b> number ${row}, see you at the gate`,
  )
  const app = await launch()
  const { page } = app
  await importTable(
    app,
    csvFile({ message, label: range(150).map((row) => (row % 3 ? 'ham' : 'spam')) }),
    'label',
  )
  await train(page)
  await expect(page.getByText(message[0], { exact: true })).toBeVisible()
  await expect(page.locator('mark').first()).toHaveAttribute('title', /^(0\.9|1\.0)/)
  expect(await savedSvg(app, 'Words of row 0')).toMatch(/>Prize<.*&lt;/s)
  await expectAccessible(page)
})

test('a folder of images gets heat maps of importance and uncertainty', async ({ launch }) => {
  const folder = scratchFolder()
  writeDiscImages(folder, { count: 40, side: 20, seed: 1 })
  const app = await launch()
  const { page, choose } = app
  await choose(folder, () => click(page, /folder of images/i))
  await expect(page.getByRole('navigation')).toContainText('Target: class')
  await train(page)
  for (const map of ['Importance', 'Uncertainty', 'Mean importance'])
    await expect(page.getByRole('img', { name: new RegExp(`^${map}: highest at`) })).toBeVisible()
  expect(await savedSvg(app, 'Heat maps of row 0')).toMatch(/data:image\/png.*Uncertainty: 0 to/s)
  await expectAccessible(page)
})
