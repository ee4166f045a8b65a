// How long the window takes to launch, and to answer a click while a job has every core. Needs `npm run build`.
import { expect } from '@playwright/test'
import { click, goTo, importTable } from '../test/e2e/steps.ts'
import { houses } from '../test/e2e/tables.ts'
import { launchWindow } from '../test/support/window.ts'

const rounds = 5
const names = Array.from({ length: 14 }, (_, index) => `x${index}`)

/** From each press of the mouse to the frame after its click, by the page's own clock. */
function watchClicks() {
  window.delays = []
  let pressedAt = 0
  addEventListener('pointerdown', ({ timeStamp }) => (pressedAt = timeStamp), true)
  addEventListener('click', () =>
    requestAnimationFrame(() => setTimeout(() => delays.push(performance.now() - pressedAt))),
  )
}

async function clickAround(page, label) {
  await page.evaluate(() => (window.delays = []))
  for (let round = 0; round < rounds; round++)
    for (const step of ['Data', 'Model', 'Exclude', 'Report', 'Importance']) {
      await goTo(page, step)
      await page.waitForTimeout(200)
    }
  const delays = (await page.evaluate(() => window.delays)).sort((a, b) => a - b)
  const [median, slowest] = [delays[delays.length >> 1], delays.at(-1)].map(Math.round)
  console.log(`${label}: median ${median} ms, slowest ${slowest} ms, over ${delays.length} changes of screen`)
}

const launchedAt = performance.now()
const app = await launchWindow()
try {
  const { page } = app
  await page.getByRole('button', { name: /Customer churn/ }).waitFor()
  console.log(`Launch, the browser's included: ${Math.round(performance.now() - launchedAt)} ms`)
  await page.evaluate(watchClicks)
  await importTable(app, houses(names, 30_000), 'price')
  await goTo(page, 'Importance')
  await click(page, 'Method')
  await page.getByLabel('Shapley effects').selectOption('Exact')
  await clickAround(page, 'Idle')
  await click(page, 'Rank the columns')
  const job = page.getByRole('region', { name: 'Jobs' })
  await expect(job).toContainText('left', { timeout: 120_000 })
  await clickAround(page, 'While a job runs')
  await expect(job.getByRole('progressbar'), 'The job must outlast the clicks.').toBeVisible()
  await click(job, /^Cancel/)
  await expect(job.getByRole('progressbar')).toBeHidden({ timeout: 60_000 })
} finally {
  await app.close()
}
