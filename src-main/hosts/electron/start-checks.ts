import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { app, dialog } from 'electron'

/** What the launcher checks, for an installed app, which starts without it. */
export function engineCanRun(node: string, root: string): boolean {
  const { status, stderr, error } = spawnSync(node, [join(root, 'bin', 'check-system.js')], {
    encoding: 'utf8',
    windowsHide: true,
  })
  if (status !== 0)
    dialog.showErrorBox('Winnow cannot start', error?.message ?? stderr.replace(/^error: /, '').trim())
  return status === 0
}

/** An AppImage turns the sandbox off without a word where the system bars user namespaces, as Ubuntu 24.04 does. */
export async function sandboxIsOnOrWaived(): Promise<boolean> {
  if (!app.commandLine.hasSwitch('no-sandbox')) return true
  const { response } = await dialog.showMessageBox({
    type: 'warning',
    message: 'Winnow was started without its sandbox.',
    detail:
      'The sandbox keeps the window away from your files. An AppImage turns it off on systems that restrict it, such as Ubuntu 24.04. To keep it, use the portable archive, or allow Winnow as "Installing" in the manual shows.',
    buttons: ['Quit', 'Run without the sandbox'],
    defaultId: 0,
    cancelId: 0,
  })
  return response === 1
}
