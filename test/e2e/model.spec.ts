import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import Papa from 'papaparse'
import { packagePath } from '../../src-main/compute/locations.ts'
import { joinWords } from '../../src-shared/command-words.ts'
import { winnow } from '../support/cli.ts'
import { csvFile, scratchFile, scratchFolder } from '../support/scratch.ts'
import { expect, expectAccessible, test } from './fixtures.ts'
import { button, cellsOf, click, enter, goTo, importTable, openTab } from './steps.ts'

const fixture = (name) => packagePath('test', 'fixtures', 'models', name)

/** The table of pipeline.onnx, with two columns that its export would name alike. */
function ambiguousTable() {
  const { data } = Papa.parse(readFileSync(fixture('rows.csv'), 'utf8').trim(), { header: true })
  const cells = (name) => data.map((row) => row[name])
  const same = Object.fromEntries(['a', 'code', 'colour', 'three'].map((name) => [name, cells(name)]))
  return csvFile({ ...same, b_c: cells('zero'), 'b.c': cells('b c') })
}

function commandTable() {
  const rows = Array.from({ length: 200 }, (_, row) => row)
  const [u, v] = [rows.map((row) => (row * 7) % 23), rows.map((row) => (row * 5) % 31)]
  const kind = rows.map((row) => ['<b>p</b>', '{q|r}'][row % 2])
  return csvFile({ u, v, kind, y: rows.map((row) => 1.5 + 2 * u[row] - v[row]) })
}

test('the analyst wraps a model, answers its question, and measures what it uses', async ({ launch }) => {
  const app = await launch()
  const { page, choose, save } = app
  const table = ambiguousTable()
  await importTable(app, table, 'three')
  await goTo(page, 'Model')
  await expectAccessible(page)

  await choose(scratchFile('model.pkl', Uint8Array.of(0x80, 4)), () => click(page, 'Choose a model…'))
  await expect(page.getByRole('alert')).toContainText('Python pickle')
  await expect(page.locator('pre')).toContainText('export_sklearn.py')
  await click(page, 'Cancel')

  await choose(fixture('pipeline.onnx'), () => click(page, 'Choose a model…'))
  await expect(page.getByText('could be "b_c" or "b.c"')).toBeVisible()
  await expect(button(page, 'Use this model')).toBeDisabled()
  await page.getByLabel('Column for b_c').selectOption('b.c')
  await expect(page.getByText('Ranked probability skill, in-sample')).toBeVisible()
  expect(await cellsOf(page, 'Trial predictions')).toHaveLength(5)

  const warning = page.getByText('no better than guessing')
  await page.getByLabel('Class of output 1').selectOption('low')
  await expect(warning).toBeVisible()
  await expectAccessible(page)
  await page.getByLabel('Class of output 1').selectOption('high')
  await expect(warning).toBeHidden()
  await page.getByLabel('No, it never saw them').check()
  await click(page, 'Use this model')
  await expect(page.getByRole('heading', { name: 'Your own model: pipeline.onnx' })).toBeVisible()
  await expect(page.getByText('that it never saw')).toBeVisible()

  await click(page, 'Measure what it uses')
  await expect(page.getByRole('img', { name: /^Could a model do without it/ })).toBeVisible()
  await click(page, 'Figures of Does this model use it?')
  const losses = await cellsOf(page, 'Does this model use it?')
  expect(losses.find(([name]) => name === 'b_c')[1]).toMatch(/^0\.000/)
  expect(parseFloat(losses[0][1])).toBeGreaterThan(0.05)
  await expectAccessible(page)

  await choose(table, () => click(page, 'Choose a table…'))
  await page.getByLabel('Format of tables').selectOption('CSV for spreadsheets')
  const out = await save(() => click(page, 'Save as CSV…'))
  const [first] = Papa.parse(readFileSync(out, 'utf8'), { header: true }).data
  const expected = JSON.parse(readFileSync(fixture('expected.json'), 'utf8'))['pipeline.onnx'].predictions[0]
  expect(Number(first['probability of mid'])).toBeCloseTo(expected[2], 5)
})

test("a command's Shapley values are shown as a beeswarm and a waterfall", async ({ launch }) => {
  const app = await launch()
  const { page } = app
  await importTable(app, commandTable(), 'y')
  await goTo(page, 'Model')
  const line = page.getByLabel('Or a command that predicts')
  await line.fill('pyhton serve.py')
  await click(page, 'Run the command')
  await expect(page.getByRole('alert')).toContainText('no program "pyhton"')
  await expect(line).toHaveValue('pyhton serve.py')
  await line.fill(joinWords([process.execPath, fixture('serve.ts'), 'hangs']))
  await click(page, 'Run the command')
  await expect(button(page, 'Cancel: Trying the model').first()).toBeVisible()
  await click(page, 'Cancel')
  await expect(button(page, 'Cancel: Trying the model')).toHaveCount(0)

  await line.fill(joinWords([process.execPath, fixture('serve.ts')]))
  await click(page, 'Run the command')
  await click(page, 'Use this model')
  await expect(page.getByRole('radio', { name: /^Your own pipeline/ })).toBeVisible()

  await goTo(page, 'Explain')
  await openTab(page, 'Shapley values')
  await enter(page.getByLabel('Background rows'), '1000')
  await click(page, 'Compute Shapley values')
  await expect(page.getByRole('img', { name: /^Beeswarm/ })).toBeVisible()
  await expectAccessible(page)

  async function valuesOf(row) {
    await enter(page.getByLabel('Row', { exact: true }), String(row))
    await expect(page.getByRole('heading', { name: `Row ${row}` })).toBeVisible()
    return cellsOf(page, `Waterfall of row ${row}`)
  }
  await click(page, /^Figures of Waterfall/)
  // The model is 1 + 2u − v, so from row 0 to row 1 the value of u rises by 14 and that of v falls by 5.
  const [zero, one] = [await valuesOf(0), await valuesOf(1)]
  expect(one.map(([label]) => label)).toEqual(['u = 7', 'v = 5', 'kind = {q|r}'])
  for (const [place, rise] of [14, -5, 0].entries())
    expect(one[place][1] - zero[place][1]).toBeCloseTo(rise, 0)
})

test("someone else's command is shown, and waits for approval", async ({ launch }) => {
  const path = join(scratchFolder(), 'theirs.winnow')
  const words = [process.execPath, fixture('serve.ts')]
  const theirs = await winnow([
    'predict',
    commandTable(),
    '--target',
    'y',
    '--command',
    joinWords(words),
    '--project',
    path,
  ])
  expect(theirs.status).toBe(0)

  const { page } = await launch(path)
  await goTo(page, 'Model')
  await expect(page.locator('pre')).toHaveText(joinWords(words))
  await expect(button(page, 'Choose a table…')).toBeHidden()
  await expectAccessible(page)
  await click(page, 'Approve this command')
  await expect(button(page, 'Measure what it uses')).toBeEnabled()

  await click(page, 'Remove…')
  await click(page, 'Remove the model')
  await expect(button(page, 'Choose a model…')).toBeVisible()
})
