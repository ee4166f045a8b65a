import { launchBrowserHost, launchChromium } from './launch.ts'
import { scratchFolder } from './scratch.ts'

/** The window in a browser, with no projects yet, for scripts that run outside Playwright's test runner. */
export async function launchWindow(command) {
  const host = await launchBrowserHost(
    { WINNOW_PROJECTS: scratchFolder(), WINNOW_SETTINGS: scratchFolder() },
    [],
    command,
  )
  const browser = await launchChromium()
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } })
  page.on('pageerror', (error) => console.error(error))
  page.setDefaultTimeout(120_000)
  await page.goto(host.url)
  return {
    page,
    async choose(path, action) {
      const [chooser] = await Promise.all([page.waitForEvent('filechooser'), action()])
      await chooser.setFiles(path)
    },
    async close() {
      await browser.close()
      await host.stop()
    },
  }
}
