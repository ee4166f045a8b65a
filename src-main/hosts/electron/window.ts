import { join } from 'node:path'
import { BrowserWindow, nativeTheme } from 'electron'
import { pageRoot } from './pages.ts'

export function createWindow(appFolder: string): BrowserWindow {
  const window = new BrowserWindow({
    name: 'workbench',
    windowStatePersistence: true,
    width: 1280,
    height: 800,
    minWidth: 900,
    minHeight: 600,
    title: 'Winnow',
    icon: join(appFolder, 'resources', 'icon.png'),
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#14171c' : '#ffffff',
    webPreferences: {
      preload: join(appFolder, 'out', 'preload', 'preload.cjs'),
      contextIsolation: true,
      sandbox: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  })
  window.webContents.on('will-navigate', (event) => {
    // Reloading the page is a navigation too.
    if (event.url !== `${pageRoot}index.html`) event.preventDefault()
  })
  window.webContents.setWindowOpenHandler(() => ({ action: 'deny' }))
  void window.loadURL(`${pageRoot}index.html`)
  return window
}
