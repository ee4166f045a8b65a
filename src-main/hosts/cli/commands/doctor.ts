import { Command } from 'commander'
import type { ResultOf } from '../../../../src-shared/api/index.ts'
import type { BackendStatus } from '../../../../src-shared/api/system.ts'
import { installedElectron } from '../../electron/binary.ts'
import { formatTable, printResult } from '../output.ts'
import { withWorkbench } from '../workbench-client.ts'

function describeBackend({ name, available, device, gpu, reason, advice }: BackendStatus): string {
  const onlyOnRequest = name !== 'cpu' && !gpu ? ' (not a GPU, so auto passes it over)' : ''
  const state = available ? `works on ${device}${onlyOnRequest}` : `unavailable: ${reason}`
  return `${name.padEnd(12)}${state}${advice ? `\n${' '.repeat(12)}${advice}` : ''}`
}

function describe(
  { versions, platform, threads, backends }: ResultOf<'system.describe'>,
  electron: string | null,
): string {
  return [
    formatTable(
      ['Package', 'Version'],
      versions.map(({ name, version }) => [name, `v${version}`]),
    ),
    `Platform: ${platform}, ${threads} ${threads === 1 ? 'thread' : 'threads'}`,
    `Backends for networks:\n${backends.map(describeBackend).join('\n')}`,
    electron
      ? `Electron's binary is present: ${electron}`
      : "Electron's binary is not present. winnow open tries to fetch it, and otherwise opens in your browser.",
  ].join('\n\n')
}

export const command = new Command('doctor')
  .description('show the versions, which backends work, and whether Electron is present')
  .option('--json', 'print one JSON document')
  .action((options: { json?: boolean }) =>
    withWorkbench(options, async (call) => {
      const system = await call('system.describe', {})
      const electron = installedElectron()
      printResult(options, { ...system, electron: { present: electron !== null, path: electron } }, () =>
        describe(system, electron),
      )
    }),
  )
