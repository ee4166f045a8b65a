import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { AxeBuilder } from '@axe-core/playwright'
import { _electron, test as base, expect } from '@playwright/test'
import { packagePath } from '../../src-main/compute/locations.ts'
import { installedElectron } from '../../src-main/hosts/electron/binary.ts'
import { launchBrowserHost, launchChromium } from '../support/launch.ts'
import { scratchFolder } from '../support/scratch.ts'

async function inBrowser(browser, env, project, watch) {
  const host = await launchBrowserHost(env, project ? [project] : [])
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 } })
  const page = watch(await context.newPage(), new URL(host.url).origin)
  await page.goto(host.url)
  return {
    page,
    async choose(paths, action) {
      const [chooser] = await Promise.all([page.waitForEvent('filechooser'), action()])
      await chooser.setFiles(paths)
    },
    async save(action) {
      const [download] = await Promise.all([page.waitForEvent('download', { timeout: 120_000 }), action()])
      const path = join(scratchFolder(), download.suggestedFilename())
      await download.saveAs(path)
      return path
    },
    async close() {
      await context.close()
      await host.stop()
    },
  }
}

async function inElectron(env, project, watch) {
  const app = await _electron.launch({
    executablePath: installedElectron(),
    chromiumSandbox: true,
    args: [packagePath(), `--user-data-dir=${env.WINNOW_SETTINGS}`, ...(project ? [project] : [])],
    env: { ...process.env, ...env, WINNOW_NODE: process.execPath },
  })
  return {
    page: watch(await app.firstWindow(), 'winnow://app'),
    async choose(paths, action) {
      await app.evaluate(({ dialog }, filePaths) => {
        dialog.showOpenDialog = async () => ({ canceled: false, filePaths })
      }, [paths].flat())
      await action()
    },
    async save(action) {
      const folder = scratchFolder()
      await app.evaluate(({ dialog }, into) => {
        dialog.showSaveDialog = async (_window, { defaultPath }) => {
          globalThis.savedPath = `${into}/${defaultPath.split(/[\\/]/).at(-1)}`
          return { canceled: false, filePath: globalThis.savedPath }
        }
      }, folder)
      await action()
      const savedPath = () => app.evaluate(() => globalThis.savedPath ?? '')
      await expect
        .poll(async () => (await savedPath()).startsWith(folder) && existsSync(await savedPath()))
        .toBe(true)
      return savedPath()
    },
    close: () => app.close(),
  }
}

/**
 * `launch(project?)` starts Winnow and gives `{ page, choose, save, close }`; a second launch finds the first one's
 * projects. Any page error, or any request to another origin, fails the test.
 */
export const test = base.extend({
  chromium: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use, { project }) => {
      const browser = project.name === 'browser' ? await launchChromium() : null
      await use(browser)
      await browser?.close()
    },
    { scope: 'worker' },
  ],

  async launch({ chromium }, use) {
    const env = { WINNOW_PROJECTS: scratchFolder(), WINNOW_SETTINGS: scratchFolder() }
    const faults = []
    const running = new Set()
    const watch = (page, origin) =>
      page
        .on('pageerror', (error) => faults.push(error.message))
        .on(
          'console',
          (message) => /Content Security Policy/i.test(message.text()) && faults.push(message.text()),
        )
        .on('request', (request) => {
          const isOwn = [`${origin}/`, 'data:', 'blob:'].some((start) => request.url().startsWith(start))
          if (!isOwn) faults.push(`A request left the app: ${request.url()}`)
        })
    await use(async (project) => {
      const app = await (chromium
        ? inBrowser(chromium, env, project, watch)
        : inElectron(env, project, watch))
      running.add(app)
      return { ...app, close: () => running.delete(app) && app.close() }
    })
    for (const app of running) await app.close()
    expect(faults).toEqual([])
  },
})

export async function expectAccessible(page) {
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze()
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')
  expect(serious.map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.html).join(' | ')}`)).toEqual([])
}

export { expect }
