// Follows the three guides in the window, and takes the manual's pictures.
// Usage: node test/e2e/manual-pictures.ts [GUIDE…] [--command PATH_OF_AN_INSTALLED_WINNOW]

import { parseArgs } from 'node:util'
import { expect } from '@playwright/test'
import { packagePath } from '../../src-main/compute/locations.ts'
import { launchWindow } from '../support/window.ts'
import { click, goTo, importTable, openSealedTest, openTab, rank, runToRecommendation } from './steps.ts'

const example = (name) => packagePath('examples', `${name}.csv`)

/** The window once its work is done, scrolled to `subject` if there is one. */
async function shoot(page, name, subject) {
  await subject?.waitFor({ timeout: 0 })
  await expect(page.getByRole('progressbar')).toHaveCount(0, { timeout: 0 })
  await expect(page.locator('[aria-busy=true]')).toHaveCount(0, { timeout: 0 })
  await page.mouse.move(0, 0)
  await subject?.evaluate((element) => element.scrollIntoView({ block: 'center' }))
  await page.screenshot({ path: packagePath('docs', 'images', `${name}.png`) })
}

const guides = {
  async credit(app, page) {
    await importTable(app, example('credit'), 'defaulted')
    await page.getByLabel('Role of sex').selectOption('protect')
    await page.getByLabel('Direction of income').selectOption('down')
    await goTo(page, 'Exclude')
    await runToRecommendation(page)
    await shoot(page, 'credit-exclude')
    await openSealedTest(page)
    await goTo(page, 'Final model')
    await shoot(page, 'credit-effects', page.getByRole('img', { name: /debt_ratio/ }))
    await app.choose(example('credit-new'), () => click(page, 'Choose a table…'))
    await shoot(page, 'credit-scored', page.getByText(/^200 rows scored/))
    await rank(page)
    await shoot(page, 'importance')
  },

  async survival(app, page) {
    await app.choose(example('survival'), () => click(page, 'Choose a file…'))
    await page.getByLabel('Column to predict').selectOption('relapsed')
    await click(page, 'Yes, predict survival')
    await shoot(page, 'survival-data', page.getByLabel('Horizon'))
    await goTo(page, 'Exclude')
    await runToRecommendation(page)
    await click(page, /^Finish with 4 columns/)
    await page.getByRole('dialog').getByLabel('Final model').selectOption('linear')
    await click(page, 'Open the sealed test')
    await shoot(page, 'survival-test', page.getByRole('img', { name: /^Kaplan–Meier curves/ }))
    await goTo(page, 'Final model')
    await shoot(page, 'survival-ratios', page.getByRole('table', { name: 'Coefficients' }))
  },

  async sensors(app, page) {
    await importTable(app, example('sensors'), 'strength')
    await goTo(page, 'Exclude')
    await runToRecommendation(page)
    await shoot(page, 'sensors-exclude')
    await openTab(page, 'Substitutes')
    await click(page, 'Find substitutes')
    await shoot(page, 'sensors-substitutes', page.getByRole('table', { name: 'Substitutes' }))
    await openTab(page, 'Path')
    await openSealedTest(page)
  },
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { command: { type: 'string' } },
})
for (const name of positionals.length > 0 ? positionals : Object.keys(guides)) {
  const app = await launchWindow(values.command && [values.command])
  await guides[name](app, app.page).finally(app.close)
}
