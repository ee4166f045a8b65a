// Electron's main process. It imports no package but electron, since the installers keep modules with the engine.
import { join, resolve } from 'node:path'
import { app, dialog, ipcMain, type BrowserWindow } from 'electron'
import type { WorkbenchEvent } from '../../../src-shared/api/events.ts'
import type { ResultOf } from '../../../src-shared/api/index.ts'
import type { PathKind } from '../../../src-shared/host.ts'
import { EngineProcess } from '../engine-process.ts'
import { channels } from './channels.ts'
import { choosePath, chooseSavePath, rememberFolderOf } from './dialogs.ts'
import { showMenu } from './menu.ts'
import { pageRoot, registerPageScheme, servePages } from './pages.ts'
import { stagedNode } from './staged-node.ts'
import { engineCanRun, sandboxIsOnOrWaived } from './start-checks.ts'
import { createWindow } from './window.ts'

const recentInMenu = 10

const projectIn = (words: string[], folder: string) =>
  words.filter((word) => word.endsWith('.winnow')).map((word) => resolve(folder, word))[0]

// Plain Node cannot read Electron's archive, so an installed app has the engine beside it.
const root = app.isPackaged ? join(process.resourcesPath, 'engine') : app.getAppPath()
const node = app.isPackaged ? join(root, stagedNode) : (process.env.WINNOW_NODE ?? 'node')

function answerPage(window: BrowserWindow, engine: EngineProcess): void {
  function answer<Given extends unknown[]>(channel: string, handler: (...given: Given) => unknown): void {
    ipcMain.handle(channel, ({ senderFrame }, ...given) => {
      if (!senderFrame?.url.startsWith(pageRoot)) throw new Error('Winnow answers only its own page.')
      return handler(...(given as Given))
    })
  }
  answer(channels.send, (route: string, request: unknown) => engine.send(route, request))
  answer(channels.dropped, (path: string) => rememberFolderOf(path))
  answer(channels.choosePath, (kind: PathKind) => choosePath(window, kind))
  answer(channels.chooseSavePath, (name: string) => chooseSavePath(window, name))
}

async function start(): Promise<void> {
  const engine = new EngineProcess(node, join(root, 'out', 'main', 'engine.js'))

  async function openProject(path: string | undefined): Promise<void> {
    const reply = path ? await engine.send('project.open', { path }) : null
    await app.whenReady()
    if (reply && 'error' in reply) dialog.showErrorBox('The project could not be opened', reply.error.message)
  }

  // macOS sends the file that started the app before the app is ready.
  app.on('open-file', (event, path) => {
    event.preventDefault()
    void openProject(path)
  })
  app.on('window-all-closed', () => app.quit())
  app.once('will-quit', (event) => {
    event.preventDefault()
    // Electron ignores a quit until it has left this event, and a settled promise would come before that.
    void engine.stop().then(() => setTimeout(() => app.quit()))
  })
  void openProject(projectIn(process.argv, process.cwd()))

  await app.whenReady()
  if ((app.isPackaged && !engineCanRun(node, root)) || !(await sandboxIsOnOrWaived())) return app.quit()
  servePages(join(app.getAppPath(), 'out', 'renderer'))
  const window = createWindow(app.getAppPath())
  const tell = (event: WorkbenchEvent) =>
    window.isDestroyed() || window.webContents.send(channels.event, event)
  answerPage(window, engine)
  window.webContents.on('did-finish-load', () => engine.jobs.forEach((job) => tell({ kind: 'job', job })))

  async function refreshMenu(): Promise<void> {
    const reply = await engine.send('project.recent', {})
    const recent = 'result' in reply ? (reply.result as ResultOf<'project.recent'>) : []
    showMenu(recent.slice(0, recentInMenu), {
      openProject,
      command: (command) => tell({ kind: 'menu', command }),
    })
  }

  let inMenu: string | null = null
  engine.on('event', (event) => {
    tell(event)
    if (!engine.projectPath || engine.projectPath === inMenu) return
    inMenu = engine.projectPath
    app.addRecentDocument(inMenu)
    void rememberFolderOf(inMenu, 'projects')
    void refreshMenu()
  })
  app.on('second-instance', (_event, words, folder) => {
    if (window.isDestroyed()) return
    if (window.isMinimized()) window.restore()
    window.focus()
    void openProject(projectIn(words, folder))
  })
  await refreshMenu()
}

registerPageScheme()
// Not awaited: Electron becomes ready only once this module has finished loading.
if (app.requestSingleInstanceLock()) void start()
else app.quit()
