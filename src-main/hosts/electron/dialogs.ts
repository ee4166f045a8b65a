import { existsSync } from 'node:fs'
import { readFile, writeFile } from 'node:fs/promises'
import { basename, dirname, extname, join } from 'node:path'
import { app, dialog, type BrowserWindow, type FileFilter } from 'electron'
import type { PathKind } from '../../../src-shared/host.ts'

const anyFile = { name: 'All files', extensions: ['*'] }

const filters: Record<PathKind, FileFilter[]> = {
  table: [
    { name: 'Tables', extensions: ['csv', 'tsv', 'txt', 'data', 'gz', 'xlsx', 'xls', 'parquet'] },
    anyFile,
  ],
  model: [{ name: 'Models', extensions: ['onnx', 'json', 'ubj', 'txt'] }, anyFile],
  project: [{ name: 'Winnow projects', extensions: ['winnow'] }],
  folder: [],
}

/** Projects have a folder of their own, so it is remembered apart from that of the analyst's other files. */
type Place = 'projects' | 'files'

const recordOf = (place: Place) => join(app.getPath('userData'), `last-folder-of-${place}`)

/** The next dialog opens beside this file. Left to itself, Electron opens each one in Downloads. */
export const rememberFolderOf = (path: string, place: Place = 'files'): Promise<void> =>
  writeFile(recordOf(place), dirname(path)).catch(() => {})

async function lastFolder(place: Place): Promise<string> {
  const folder = await readFile(recordOf(place), 'utf8').catch(() => '')
  return existsSync(folder) ? folder : app.getPath('documents')
}

export async function choosePath(window: BrowserWindow, kind: PathKind): Promise<string | null> {
  const place = kind === 'project' ? 'projects' : 'files'
  const { canceled, filePaths } = await dialog.showOpenDialog(window, {
    defaultPath: await lastFolder(place),
    properties: [kind === 'folder' ? 'openDirectory' : 'openFile'],
    filters: filters[kind],
  })
  if (canceled) return null
  await rememberFolderOf(filePaths[0], place)
  return filePaths[0]
}

async function mayReplace(window: BrowserWindow, path: string): Promise<boolean> {
  const { response } = await dialog.showMessageBox(window, {
    type: 'warning',
    message: `"${basename(path)}" exists already. Replace it?`,
    buttons: ['Cancel', 'Replace'],
    defaultId: 0,
    cancelId: 0,
  })
  return response === 1
}

export async function chooseSavePath(window: BrowserWindow, suggestedName: string): Promise<string | null> {
  const extension = extname(suggestedName).slice(1)
  const { canceled, filePath } = await dialog.showSaveDialog(window, {
    defaultPath: join(await lastFolder('files'), suggestedName),
    filters: [{ name: extension.toUpperCase(), extensions: [extension] }],
    properties: ['createDirectory', 'showOverwriteConfirmation'],
  })
  if (canceled) return null
  await rememberFolderOf(filePath)
  if (filePath.toLowerCase().endsWith(`.${extension}`)) return filePath
  // The extension decides the format, and Linux's dialogs do not add it. They have not asked about this longer name.
  const path = `${filePath}.${extension}`
  return !existsSync(path) || (await mayReplace(window, path)) ? path : null
}
