import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { app, BrowserWindow, nativeTheme, screen, type Rectangle } from 'electron'
import { pageRoot } from './pages.ts'

interface Placement {
  bounds: Partial<Rectangle>
  maximized: boolean
}

const placementFile = () => join(app.getPath('userData'), 'window.json')

function rememberedPlacement(): Placement {
  try {
    const { bounds, maximized } = JSON.parse(readFileSync(placementFile(), 'utf8')) as Placement & {
      bounds: Rectangle
    }
    // The display that it was on may have been unplugged.
    const area = screen.getDisplayMatching(bounds).workArea
    const width = Math.min(bounds.width, area.width)
    const height = Math.min(bounds.height, area.height)
    const x = Math.min(Math.max(bounds.x, area.x), area.x + area.width - width)
    const y = Math.min(Math.max(bounds.y, area.y), area.y + area.height - height)
    return { bounds: { x, y, width, height }, maximized }
  } catch {
    return { bounds: { width: 1280, height: 800 }, maximized: false }
  }
}

function rememberPlacement(window: BrowserWindow): void {
  const placement: Placement = { bounds: window.getNormalBounds(), maximized: window.isMaximized() }
  try {
    writeFileSync(placementFile(), JSON.stringify(placement))
  } catch {
    // A full disk must not stop the window from closing.
  }
}

export function createWindow(appFolder: string): BrowserWindow {
  const { bounds, maximized } = rememberedPlacement()
  const window = new BrowserWindow({
    ...bounds,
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
  if (maximized) window.maximize()
  window.on('close', () => rememberPlacement(window))
  window.webContents.on('will-navigate', (event) => {
    // Reloading the page is a navigation too.
    if (event.url !== `${pageRoot}index.html`) event.preventDefault()
  })
  window.webContents.setWindowOpenHandler(() => ({ action: 'deny' }))
  void window.loadURL(`${pageRoot}index.html`)
  return window
}
