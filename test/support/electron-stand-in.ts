// What the shell uses of the `electron` module, with a record of how it was used.
import { EventEmitter } from 'node:events'
import { packagePath } from '../../src-main/compute/locations.ts'
import { scratchFolder } from './scratch.ts'

export const seen = { windows: [], errorBoxes: [], recentDocuments: [], handlers: new Map(), quits: 0 }
export const readiness = Promise.withResolvers()
let isReady = false
const folders = { userData: scratchFolder(), documents: scratchFolder() }

function needsReady() {
  if (!isReady) throw new Error('Electron is not ready.')
}

export const app = Object.assign(new EventEmitter(), {
  isPackaged: false,
  getAppPath: () => packagePath(),
  getPath: (name) => folders[name],
  commandLine: { hasSwitch: () => false },
  requestSingleInstanceLock: () => true,
  whenReady: () => readiness.promise.then(() => void (isReady = true)),
  addRecentDocument: (path) => seen.recentDocuments.push(path),
  quit() {
    let prevented = false
    app.emit('will-quit', { preventDefault: () => (prevented = true) })
    if (!prevented) seen.quits++
  },
})

const page = Object.assign(new EventEmitter(), { url: '' })

export class BrowserWindow extends EventEmitter {
  webContents = Object.assign(new EventEmitter(), {
    send: (channel, message) => page.emit(channel, {}, structuredClone(message)),
    setWindowOpenHandler: (handler) => (seen.openWindow = handler),
  })
  isDestroyed = () => false
  isMinimized = () => false
  focus = () => (seen.focused = true)
  loadURL = async (url) => (page.url = url)

  constructor(options) {
    needsReady()
    super()
    this.options = options
    seen.windows.push(this)
  }
}

export const ipcMain = { handle: (channel, handler) => seen.handlers.set(channel, handler) }
export const ipcRenderer = Object.assign(page, {
  invoke: async (channel, ...given) =>
    seen.handlers.get(channel)({ senderFrame: page }, ...structuredClone(given)),
})
export const contextBridge = { exposeInMainWorld: (name, bridge) => (seen.exposed = { [name]: bridge }) }
export const webUtils = { getPathForFile: (file) => file.path ?? '' }
export const nativeTheme = { shouldUseDarkColors: false }
export const Menu = {
  buildFromTemplate: (template) => template,
  setApplicationMenu: (menu) => (seen.menu = menu),
}

/** What the user will do with the coming dialogs: a path, null to cancel, or a button's label. */
export const answers = []

function ask(...given) {
  needsReady()
  seen.dialog = given.at(-1)
  if (answers.length === 0) throw new Error(`Nobody expected this dialog: ${JSON.stringify(seen.dialog)}`)
  return answers.shift()
}

export const dialog = {
  showErrorBox: (_title, message) => seen.errorBoxes.push(message),
  async showOpenDialog(...given) {
    const path = ask(...given)
    return { canceled: !path, filePaths: path ? [path] : [] }
  },
  async showSaveDialog(...given) {
    const path = ask(...given)
    return { canceled: !path, filePath: path ?? '' }
  },
  async showMessageBox(...given) {
    const label = ask(...given)
    return { response: label ? seen.dialog.buttons.indexOf(label) : seen.dialog.cancelId }
  },
}

export const protocol = {
  registerSchemesAsPrivileged() {
    if (isReady) throw new Error('Schemes must be registered before Electron is ready.')
  },
  handle(_scheme, handler) {
    needsReady()
    seen.serve = handler
  },
}

export const session = {
  defaultSession: {
    webRequest: { onBeforeRequest: (filter, listener) => (seen.network = { filter, listener }) },
    setPermissionRequestHandler() {},
    setPermissionCheckHandler: (handler) => (seen.isPermitted = handler),
    setSpellCheckerEnabled() {},
    setSpellCheckerLanguages() {},
  },
}
