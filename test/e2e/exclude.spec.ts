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
  removeSuggested,
  runToRecommendation,
  settled,
} from './steps.ts'
import { houses } from './tables.ts'

async function begin(launch) {
  const app = await launch()
  await importTable(app, houses(), 'price')
  await goTo(app.page, 'Model')
  await app.page.getByRole('radio', { name: /^Linear model/ }).check()
  await goTo(app.page, 'Exclude')
  return app.page
}

test('a small table is offered nested validation as its test', async ({ launch }) => {
  const page = await begin(launch)
  await goTo(page, 'Data')
  await openTab(page, 'Test set and sample')
  await click(page, 'Use nested validation')
  await expect(page.getByLabel('Test rows, in percent')).toHaveValue('0')
  await goTo(page, 'Exclude')
  await runToRecommendation(page)
  await click(page, /^Finish with/)
  await enter(page.getByLabel('Outer folds'), '3')
  await click(page, 'Run nested validation')
  const folds = page.getByRole('list', { name: 'Columns kept in each fold' })
  await expect(folds.getByRole('listitem')).toHaveCount(3, { timeout: 0 })
  await expect(page.getByRole('main')).not.toContainText(/seal/i)
  await expectAccessible(page)
})

const expectLeft = async (page, count) => {
  await expect(page.getByRole('heading', { name: `${count} of 5 columns left` })).toBeVisible()
  await settled(page)
}

test('the analyst overrules, pins, notes, undoes and brings back, and the log has it all', async ({
  launch,
}) => {
  const page = await begin(launch)
  await expectAccessible(page)
  await click(page, 'Go step by step')
  await expectLeft(page, 5)

  await page.getByLabel('Pick another column').selectOption('age')
  await expect(page.getByRole('heading', { name: 'Remove age?' })).toBeVisible()
  await page.getByLabel('Note for the log').fill('Not known at the time of sale')
  await removeSuggested(page)
  const [[, removed, sobol, , measured]] = await cellsOf(page, 'Steps')
  expect(removed).toMatch(/age\s+Your choice\s+Not known/)
  // The variance of the price is 9 + 4 + 0.25, of which age brings 4.
  for (const loss of [sobol, measured]) expect(Math.abs(parseFloat(loss) - 4 / 13.25)).toBeLessThan(0.08)
  await expect(page.getByLabel('Note for the log')).toHaveValue('')
  await expectAccessible(page)

  await click(page, 'Undo')
  await expectLeft(page, 5)
  await click(page, 'Redo')
  await expectLeft(page, 4)
  await click(page, 'Bring back age')
  await expectLeft(page, 5)
  await click(page, 'Note on step 2')
  await page.getByLabel('Note', { exact: true }).fill('It is known after all')
  await click(page, 'Save the note')

  await click(page, 'Pin moon')
  await expect(button(page, 'Pin moon')).toHaveAttribute('aria-pressed', 'true')
  await runToRecommendation(page)
  expect(await openSealedTest(page)).toEqual(['area', 'age', 'moon'])
  await expect(page.getByRole('img', { name: /^Residuals/ })).toBeVisible()
  await expectAccessible(page)

  await openTab(page, 'Path')
  await click(page, /^Finish with/)
  await expect(page.getByRole('dialog')).toContainText('opened once already')
  await click(page, 'Not yet')

  await goTo(page, 'Report')
  await openTab(page, 'Decision log')
  const log = page.getByRole('table', { name: 'Decision log' })
  for (const words of [
    'Not known at the time of sale',
    'It is known after all',
    'Went back',
    /moon/,
    /sealed test/,
  ])
    await expect(log).toContainText(words)
  await expectAccessible(page)
})

test('tolerance, branches, costs, substitutes and stability', async ({ launch }) => {
  const page = await begin(launch)
  await click(page, 'Switch to the dark theme')
  await runToRecommendation(page)
  await expectLeft(page, 2)
  await expectAccessible(page)

  await openTab(page, 'Foretold and measured')
  await click(page, 'Figures of Foretold and measured loss')
  expect((await cellsOf(page, 'Foretold and measured loss')).at(-1)[0]).toBe('age')

  await openTab(page, 'Substitutes')
  await click(page, 'Find substitutes')
  await expect(page.getByRole('row', { name: /^area/ })).toContainText('rooms')
  await expect(page.getByRole('row', { name: /^age/ })).toContainText('No removed column can stand in')
  await expectAccessible(page)

  await openTab(page, 'Path')
  await click(page, 'Undo')
  await expectLeft(page, 3)
  await openTab(page, 'Substitutes')
  await expect(page.getByText('The kept columns have changed')).toBeVisible()
  await openTab(page, 'Path')
  await click(page, 'Redo')
  await expectLeft(page, 2)

  await openTab(page, 'Costs')
  await enter(page.getByLabel('Cost of area'), '100')
  await click(page, 'Find the best sets')
  await expect(page.getByRole('img', { name: /^Score by cost/ })).toBeVisible()
  const [free, paid] = await cellsOf(page, 'Best set for each budget')
  expect([free[0], paid[0]]).toEqual(['0', '100'])
  expect(free[2]).toContain('rooms')
  await expectAccessible(page)

  await openTab(page, 'Stability')
  await page.getByLabel('Resamples').fill('3')
  await click(page, 'Check stability')
  await click(page, 'Figures of How often each column is kept')
  expect(await cellsOf(page, 'How often each column is kept')).toContainEqual(['age', '100%'])
  await page.getByLabel('Folds').fill('2')
  await click(page, 'Validate')
  await expect(
    page.getByRole('list', { name: 'Columns kept in each fold' }).getByRole('listitem'),
  ).toHaveCount(2)
  await expectAccessible(page)

  await openTab(page, 'Branches')
  await click(page, 'New branch…')
  await page.getByLabel('Name (optional)').fill('By credit')
  await page.getByLabel('Order of removal').selectOption('shapley')
  await page.getByLabel('Begin').selectOption('With every column')
  await click(page, 'Run and compare')
  await expect(page.getByRole('row', { name: /^By credit/ })).toContainText(/Shapley\)\s*\d: /)
  await expectAccessible(page)
  await click(page, /^Switch to By Sobol/)
  await expectLeft(page, 2)

  // Without age the RMSE rises from about 0.5 to about 2.1.
  await click(page, 'Metric and tolerance')
  await page.getByLabel('Metric', { exact: true }).selectOption('RMSE')
  await expect(page.getByRole('heading', { name: /^RMSE 0\.[45]/ })).toBeVisible()
  await enter(page.getByLabel('Tolerance'), '2.5')
  await click(page, 'Go to the recommended stop')
  await expectLeft(page, 1)

  await goTo(page, 'Model')
  await page.getByRole('radio', { name: /^Decision tree/ }).check()
  await goTo(page, 'Exclude')
  await expect(page.getByText('Out of date.')).toBeVisible()
  await expect(button(page, /^Finish with/)).toBeDisabled()
  await goTo(page, 'Report')
  await expect(button(page, 'Steps as Excel')).toBeDisabled()
  await goTo(page, 'Exclude')
  await click(page, 'Start again…')
  await click(page, 'Go step by step')
  await expectLeft(page, 5)
})

test('pins, going back and starting again lose nothing, and the opened test stays opened', async ({
  launch,
}) => {
  const page = await begin(launch)
  await runToRecommendation(page)
  expect(await openSealedTest(page)).toEqual(['area', 'age'])

  await openTab(page, 'Path')
  await click(page, 'Go here: step 1')
  await expectLeft(page, 4)
  await page.getByLabel('Pick another column').selectOption('rooms')
  await click(page, 'Pin')
  await expect(button(page, 'Pin rooms')).toHaveAttribute('aria-pressed', 'true')
  await expect(page.getByRole('heading', { name: /remove rooms/i })).toBeHidden()
  await runToRecommendation(page)
  await expectLeft(page, 3)

  await openTab(page, 'Branches')
  await expect(page.getByRole('row', { name: /^By Sobol \(earlier\)/ })).toContainText('2: area and age')
  await click(page, 'New branch…')
  await page.getByLabel('Name (optional)').fill('By Sobol')
  await expect(page.getByRole('dialog')).toContainText('has this name already')
  await click(page, 'Cancel')
  await goTo(page, 'Report')
  await expect(page.getByRole('main')).toContainText('that you finished with: area and age')

  await goTo(page, 'Model')
  await page.getByRole('radio', { name: /^Decision tree/ }).check()
  await goTo(page, 'Exclude')
  await click(page, 'Start again…')
  await click(page, 'Go step by step')
  await openTab(page, 'Sealed test')
  await expect(page.getByRole('main')).toContainText('opened once already')
})
