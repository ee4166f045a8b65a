import { expect, expectAccessible, test } from './fixtures.ts'
import {
  button,
  click,
  exportCsv,
  goTo,
  importTable,
  openSealedTest,
  openTab,
  rank,
  runToRecommendation,
  settled,
} from './steps.ts'
import { houses } from './tables.ts'

async function tabTo(page, control) {
  await expect(control).toBeEnabled()
  for (let presses = 0; presses < 60; presses++) {
    if (await control.evaluate((element) => element === document.activeElement)) return
    await page.keyboard.press('Tab')
  }
  throw new Error('The Tab key does not reach the control.')
}

async function press(page, name) {
  await tabTo(page, button(page, name))
  await page.keyboard.press('Enter')
}

test('the keyboard alone gets from the start to the sealed test', async ({ launch }) => {
  const { page } = await launch()
  const left = (count) =>
    expect(page.getByRole('heading', { name: new RegExp(`^${count} of \\d+ columns left`) })).toBeVisible()
  await press(page, /^Correlated columns/)
  await press(page, 'Next: Model')
  await press(page, 'Next: Importance')
  await press(page, 'Next: Exclude')
  await press(page, 'Go step by step')
  await settled(page)
  const all = parseInt(await page.getByRole('heading', { name: /columns left$/ }).innerText())

  await press(page, 'Remove')
  await left(all - 1)
  await settled(page)
  await expect(button(page, 'Remove')).toBeFocused()
  await page.keyboard.press('ControlOrMeta+z')
  await left(all)
  await settled(page)
  await page.keyboard.press('ControlOrMeta+Shift+z')
  await left(all - 1)

  await press(page, /^Finish with/)
  await page.keyboard.press('Escape')
  await expect(button(page, /^Finish with/)).toBeFocused()
  await page.keyboard.press('Enter')
  await press(page, 'Open the sealed test')
  await expect(page.getByRole('list', { name: 'Kept columns' })).toBeVisible()

  await tabTo(page, page.getByRole('tab', { name: 'Sealed test' }))
  await page.keyboard.press('ArrowRight')
  await expect(page.getByRole('tab', { name: 'Path', selected: true })).toBeFocused()
  await press(page, 'Help')
  await expectAccessible(page)
})

test('the window works while a job runs, the job can be cancelled, and the theme and step are remembered', async ({
  launch,
}) => {
  const app = await launch()
  const { page } = app
  const names = Array.from({ length: 14 }, (_, index) => `x${index}`)
  await importTable(app, houses(names, 3000), 'price')
  await goTo(page, 'Importance')
  await click(page, 'Method')
  await page.getByLabel('Shapley effects').selectOption('Exact')
  await expect(page.getByText(/16,384/)).toBeVisible()
  await click(page, 'Rank the columns')

  const jobs = page.getByRole('region', { name: 'Jobs' })
  await expect(jobs).toContainText(/\d (s|min) left/)
  await goTo(page, 'Data')
  await expect(page.getByLabel('Role of x3')).toBeVisible()
  await click(page, 'Switch to the dark theme')
  await goTo(page, 'Report')
  await expectAccessible(page)
  await button(jobs, /^Cancel/).click()
  await expect(jobs.getByRole('progressbar')).toHaveCount(0)
  await expect(page.getByRole('alert')).toHaveCount(0)
  await expect(page.getByRole('navigation')).not.toContainText('ranked')
  await app.close()

  const again = (await launch()).page
  await expect(again.locator('html')).toHaveAttribute('data-theme', 'dark')
  await click(again, /^houses/)
  await expect(again.getByRole('heading', { level: 1 })).toHaveText('Report')
  await click(again, 'Close project')
  await expect(again.getByRole('heading', { level: 1 })).toHaveText('Winnow')
  await expect(again.getByRole('alert')).toHaveCount(0)
})

test('names that look like markup or formulas stay text, and a long one does not widen the page', async ({
  launch,
}) => {
  const names = ['<b>bold</b> {a|b} {c}', `=1+1 ${'Größe_Вес_'.repeat(20)}`, '__proto__', 'a"b\'c']
  const app = await launch()
  const { page } = app
  const expectNoSideScroll = async () =>
    expect(await page.getByRole('main').evaluate((main) => main.scrollWidth - main.clientWidth)).toBe(0)
  await importTable(app, houses(names), 'price')
  await rank(page)
  await expectNoSideScroll()

  const chart = page.getByRole('img', { name: /^Importance of each column/ })
  await chart.hover({ position: { x: 350, y: 96 } })
  await expect(page.locator('.chart-tooltip p').first()).toHaveText(names[0])
  await expect(page.locator('b')).toHaveCount(0)

  await goTo(page, 'Exclude')
  await runToRecommendation(page)
  for (const tab of ['Path', 'Foretold', 'Branches', 'Costs']) {
    await openTab(page, tab)
    await expectNoSideScroll()
  }
  await openTab(page, 'Sealed test')
  expect(await openSealedTest(page)).toEqual(expect.arrayContaining(names.slice(0, 2)))
  await expectNoSideScroll()
  await goTo(page, 'Report')
  const namesAs = async (format) => Object.keys((await exportCsv(app, 'Reduced table', format))[0])
  expect(await namesAs('CSV for spreadsheets')).toContain(`'${names[1]}`)
  expect(await namesAs('CSV for programs')).toContain(names[1])
})
