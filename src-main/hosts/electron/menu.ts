import { Menu, type MenuItemConstructorOptions } from 'electron'
import type { MenuCommand } from '../../../src-shared/api/events.ts'

export interface MenuActions {
  command(command: MenuCommand): void
  openProject(path: string): void
}

const steps = ['Data', 'Model', 'Importance', 'Exclude', 'Final Model', 'Explain', 'Report'] as const
const separator = { type: 'separator' } as const

export function showMenu(recent: { path: string; name: string }[], actions: MenuActions): void {
  const isMac = process.platform === 'darwin'
  const item = (label: string, command: MenuCommand, accelerator?: string): MenuItemConstructorOptions => ({
    label,
    accelerator,
    click: () => actions.command(command),
  })
  // A single & would mark the next letter as the item's key.
  const recentItems = recent.map(({ path, name }) => ({
    label: name.replaceAll('&', '&&'),
    click: () => actions.openProject(path),
  }))

  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      ...(isMac ? [{ role: 'appMenu' } as const] : []),
      {
        label: '&File',
        submenu: [
          item('Import a Table…', 'import', 'CmdOrCtrl+N'),
          item('Open a Project…', 'open', 'CmdOrCtrl+O'),
          { label: 'Open Recent', enabled: recent.length > 0, submenu: recentItems },
          separator,
          item('Close the Project', 'close', 'CmdOrCtrl+Shift+W'),
          { role: isMac ? 'close' : 'quit' },
        ],
      },
      // Ctrl+Z stays with the page, which knows whether a text field or the wizard has the focus.
      { role: 'editMenu' },
      {
        label: '&Go',
        submenu: [
          ...steps.map((step, index) =>
            item(step, step.toLowerCase().replace(' ', '-') as MenuCommand, `CmdOrCtrl+${index + 1}`),
          ),
          separator,
          item('Undo the Last Step', 'undo'),
          item('Redo the Step', 'redo'),
        ],
      },
      {
        label: '&View',
        submenu: [
          { role: 'resetZoom' },
          { role: 'zoomIn' },
          { role: 'zoomOut' },
          separator,
          { role: 'togglefullscreen' },
        ],
      },
      { role: 'windowMenu' },
    ]),
  )
}
