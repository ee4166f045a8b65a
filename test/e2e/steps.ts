import { readFileSync } from 'node:fs'
import { expect } from '@playwright/test'
import Papa from 'papaparse'
import { extractText } from 'unpdf'

export const button = (page, name) => page.getByRole('button', { name, exact: typeof name === 'string' })

export const click = (page, name) => button(page, name).click()

export const openTab = (page, name) => page.getByRole('tab', { name }).click()

export async function goTo(page, step) {
  await page
    .getByRole('navigation')
    .getByRole('button', { name: new RegExp(`^${step}`) })
    .click()
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(step)
}

export const cellsOf = (page, table) =>
  page
    .getByRole('table', { name: table, exact: true })
    .locator('tbody tr:not([aria-hidden])')
    .evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.innerText.trim())))

export async function importTable({ page, choose }, path, target) {
  await choose(path, () => click(page, 'Choose a file…'))
  await page.getByLabel('Column to predict').selectOption(target)
  await expect(page.getByRole('navigation')).toContainText(`Target: ${target}`)
}

export async function rank(page) {
  await goTo(page, 'Importance')
  await click(page, 'Rank the columns')
  await expect(page.getByRole('img', { name: /^Importance of each column/ })).toBeVisible({ timeout: 0 })
}

/** Waits until the wizard takes the next decision. */
export const settled = (page) => expect(button(page, /^Finish with/)).toBeEnabled({ timeout: 0 })

export async function removeSuggested(page) {
  const heading = page.getByRole('heading', { name: /columns left$/ })
  await expect(button(page, 'Remove')).toBeEnabled({ timeout: 0 })
  const before = await heading.innerText()
  await click(page, 'Remove')
  await expect(heading).not.toHaveText(before, { timeout: 0 })
  await settled(page)
}

export async function runToRecommendation(page) {
  await click(page, 'Run to the recommendation')
  await expect(page.getByRole('img', { name: /^Score along the path/ })).toBeVisible({ timeout: 0 })
  await expect(button(page, 'Run to the recommendation')).toBeHidden({ timeout: 0 })
  await settled(page)
}

/** Gives the kept columns. */
export async function openSealedTest(page) {
  await click(page, /^Finish with/)
  await click(page, 'Open the sealed test')
  const kept = page.getByRole('list', { name: 'Kept columns' })
  await expect(kept).toBeVisible({ timeout: 0 })
  return kept.getByRole('listitem').allInnerTexts()
}

export async function exportCsv({ page, save }, title, format = 'CSV for programs') {
  await page.getByLabel('Format of tables').selectOption(format)
  const path = await save(() => click(page, `${title} as CSV`))
  return Papa.parse(readFileSync(path, 'utf8'), { header: true, skipEmptyLines: true }).data
}

export async function exportPdf({ page, save }) {
  const bytes = readFileSync(await save(() => click(page, 'Save the PDF…')))
  const { text } = await extractText(new Uint8Array(bytes), { mergePages: true })
  return text.replace(/\s+/g, ' ')
}

/** A field commits when it loses the focus. */
export async function enter(field, text) {
  await field.fill(text)
  await field.blur()
}
