// Builds this platform's installer in dist/installers. It downloads Electron and the installer tools.
import { createRequire } from 'node:module'
import { build, type CliOptions, type Configuration } from 'electron-builder'
import configuration from './installer-configuration.ts'
import { packagePath } from '../src-main/compute/locations.ts'
import { stageEngine, stageShell } from './stage.ts'

export function buildInstallers(options: CliOptions = {}, overrides: Configuration = {}): Promise<string[]> {
  stageEngine(packagePath('dist', 'engine'), { withElectron: false })
  stageShell(packagePath('dist', 'shell'))
  const { version: electronVersion } = createRequire(import.meta.url)('electron/package.json') as {
    version: string
  }
  return build({
    ...options,
    projectDir: packagePath(),
    config: { ...configuration, electronVersion, ...overrides },
  })
}

if (import.meta.main) await buildInstallers()
