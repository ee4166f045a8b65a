import { execFile } from 'node:child_process'
import { accessSync, constants } from 'node:fs'
import { setGlobalProxyFromEnv } from 'node:http'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { getCACertificates, setDefaultCACertificates } from 'node:tls'
import { promisify } from 'node:util'
import { downloadArtifact, type Progress } from '@electron/get'
import { messageOf } from '../../../src-shared/errors.ts'
import { printNote, printProgress } from './output.ts'

function showProgress({ transferred, total }: Progress): void {
  if (!total) return
  const progress = { stage: 'megabytes', done: transferred / 1e6, total: Math.round(total / 1e6) }
  printProgress({ state: 'running', title: 'Downloading Electron', progress, secondsLeft: null })
}

/** `fetch` says only that it failed. */
const rootCause = (error: unknown): string =>
  error instanceof AggregateError
    ? rootCause(error.errors[0])
    : error instanceof Error && error.cause
      ? rootCause(error.cause)
      : messageOf(error)

/** Into Electron's cache. Its own installer knows no proxy, is silent for half a minute and drops the cause of a failure. */
async function download(folder: string): Promise<void> {
  const read = createRequire(join(folder, 'package.json'))
  // A company's proxy signs with a certificate that only the system trusts.
  setDefaultCACertificates([...getCACertificates('default'), ...getCACertificates('system')])
  const { npm_config_https_proxy, npm_config_proxy } = process.env
  setGlobalProxyFromEnv({ HTTPS_PROXY: npm_config_https_proxy ?? npm_config_proxy, ...process.env })
  await downloadArtifact({
    artifactName: 'electron',
    version: (read('./package.json') as { version: string }).version,
    checksums: read('./checksums.json') as Record<string, string>,
    cacheRoot: process.env.electron_config_cache,
    downloadOptions: { quiet: true, getProgressCallback: showProgress },
  })
}

/** Puts the binary into `folder`, the `electron` package. Returns why it could not, with the remedy, or null. */
export async function downloadElectron(folder: string): Promise<string | null> {
  const installer = join(folder, 'install.js')
  try {
    accessSync(folder, constants.W_OK)
  } catch {
    return `Electron, which draws Winnow's own window, cannot be added to "${folder}". An administrator can add it with: sudo "${process.execPath}" "${installer}"`
  }
  printNote("Downloading Electron, which draws Winnow's own window, once. winnow --browser does without it.")
  try {
    await download(folder)
  } catch (error) {
    return `Electron could not be downloaded (${rootCause(error).split('\n')[0].replace(/\.$/, '')}). Behind a proxy, set HTTPS_PROXY or ELECTRON_MIRROR.`
  }
  try {
    const env = { ...process.env, npm_config_arch: process.arch }
    await promisify(execFile)(process.execPath, [installer], { env })
    return null
  } catch (error) {
    return `Electron could not be unpacked (${(error as { stderr: string }).stderr.split('\n')[0]}).`
  }
}
