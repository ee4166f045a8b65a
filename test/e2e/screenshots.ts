// Takes every screen at 1280 × 800 in both themes, for a person to look through.
// Usage: node test/e2e/screenshots.ts TABLE TARGET FOLDER [--quick]
// --quick leaves out the slow extras: stability, nested validation and explanations.

import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { expect } from '@playwright/test'
import { launchWindow } from '../support/window.ts'
import {
  click,
  enter,
  goTo,
  importTable,
  openSealedTest,
  openTab,
  rank,
  removeSuggested,
  runToRecommendation,
} from './steps.ts'

const { values, positionals } = parseArgs({ allowPositionals: true, options: { quick: { type: 'boolean' } } })
const [table, target, folder] = positionals
const app = await launchWindow()
const { page } = app
const viewport = page.viewportSize()

let taken = 0

/** Two pictures of what the window shows, and one of the whole screen where it scrolls. */
async function shoot(name) {
  const path = (variant) => join(folder, `${String(taken).padStart(2, '0')}-${name}-${variant}.png`)
  await page.mouse.move(0, 0)
  await expect(page.getByRole('progressbar')).toHaveCount(0, { timeout: 0 })
  await expect(page.locator('[aria-busy=true]')).toHaveCount(0, { timeout: 0 })
  await page.getByRole('main').evaluate((main) => main.scrollTo(0, 0))
  for (const colorScheme of ['dark', 'light']) {
    await page.emulateMedia({ colorScheme })
    await expect(page.locator('html')).toHaveAttribute('data-theme', colorScheme)
    await page.screenshot({ path: path(colorScheme) })
  }
  const height = await page.getByRole('main').evaluate((main) => main.scrollHeight)
  if (height > viewport.height) {
    await page.setViewportSize({ ...viewport, height })
    await page.screenshot({ path: path('whole') })
    await page.setViewportSize(viewport)
  }
  taken++
}

const shown = (role, name) => page.getByRole(role, { name }).first().waitFor({ timeout: 0 })

async function importance() {
  await goTo(page, 'Importance')
  await click(page, 'Method')
  await shoot('importance-before')
  await click(page, 'Method')
  await rank(page)
  await shoot('importance')
  await openTab(page, 'Interaction')
  await click(page, 'Measure the pairs')
  await shown('img', /^Interaction and redundancy/)
  await shoot('interactions')
  await openTab(page, 'Shape of an effect')
  await shown('img', / by /)
  await shoot('effect')
}

async function exclusion() {
  await goTo(page, 'Exclude')
  await shoot('exclude-before')
  await click(page, 'Go step by step')
  await removeSuggested(page)
  await shoot('exclude-step')
  await runToRecommendation(page)
  await shoot('exclude')
  await openTab(page, 'Foretold')
  await shoot('forecast')
  await openTab(page, 'Branches')
  await shoot('branches')
  await openTab(page, 'Substitutes')
  await click(page, 'Find substitutes')
  await shown('table', 'Substitutes')
  await shoot('substitutes')
  await openTab(page, 'Costs')
  for (const [index, cost] of ['40', '5', '12'].entries()) {
    await Promise.all([
      page.waitForResponse(/project\.state/),
      enter(page.getByRole('spinbutton').nth(index), cost),
    ])
  }
  await click(page, 'Find the best sets')
  await shown('table', 'Best set for each budget')
  await shoot('costs')
  await openTab(page, 'Stability')
  if (!values.quick) {
    await click(page, 'Check stability')
    await shown('img', /^How often/)
    await click(page, 'Validate')
    await shown('table', 'Nested validation')
  }
  await shoot('stability')
  await openTab(page, 'Sealed test')
  await openSealedTest(page)
  await shoot('sealed-test')
}

try {
  await shoot('start')
  await importTable(app, table, target)
  await shoot('data')
  await goTo(page, 'Model')
  await shoot('model')
  await importance()
  await exclusion()
  await goTo(page, 'Explain')
  if (!values.quick) {
    await click(page, 'Train the explainer')
    await shown('img', /./)
  }
  await shoot('explain')
  await goTo(page, 'Report')
  await shoot('report')
  await openTab(page, 'Decision log')
  await shoot('log')
  await openTab(page, 'Check on new data')
  await shoot('recheck')
} finally {
  await app.close()
}
