import { once } from 'node:events'
import { resolve } from 'node:path'
import { Command } from 'commander'
import open from 'open'
import { z } from 'zod'
import { fromErrorReport } from '../../../../src-shared/errors.ts'
import { entryPoint, packagePath } from '../../../compute/locations.ts'
import { startBrowserHost } from '../../browser/server.ts'
import { EngineProcess } from '../../engine-process.ts'
import { runDesktop } from '../desktop.ts'
import { parseNumber } from '../option-values.ts'
import { printNote } from '../output.ts'

interface OpenOptions {
  browser?: boolean
  port?: number
  launch: boolean
}

async function runInBrowser(project: string | undefined, { port, launch }: OpenOptions): Promise<void> {
  const engine = new EngineProcess(process.execPath, entryPoint('engine'))
  try {
    const reply = project ? await engine.send('project.open', { path: project }) : null
    if (reply && 'error' in reply) throw fromErrorReport(reply.error)
    const host = await startBrowserHost(
      engine,
      process.env.WINNOW_RENDERER ?? packagePath('out', 'renderer'),
      port,
    )
    console.log(`Winnow is at ${host.url} (Ctrl+C stops it).`)
    if (launch)
      open(host.url).catch(() => printNote('No browser could be started. Open the address yourself.'))
    await Promise.race(['SIGINT', 'SIGTERM', 'SIGHUP'].map((signal) => once(process, signal)))
    host.close()
  } finally {
    await engine.stop()
  }
}

export const command = new Command('open')
  .description('open the workbench (the default command)')
  .argument('[project]', 'a .winnow file')
  .option('--browser', "use the system's browser, not a window of Winnow's own")
  .option(
    '--port <number>',
    "the browser host's port (default: any free one)",
    parseNumber(z.int().min(0).max(65535)),
  )
  .option('--no-launch', 'print the address without starting a browser')
  .action(async (given: string | undefined, options: OpenOptions) => {
    const project = given && resolve(given)
    if (!options.browser && options.launch && options.port === undefined) {
      const obstacle = await runDesktop(project ? [project] : [])
      if (!obstacle) return
      printNote(`Winnow opens in the browser. ${obstacle}`)
    }
    await runInBrowser(project, options)
  })
