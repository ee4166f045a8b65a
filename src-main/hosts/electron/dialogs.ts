import { extname } from 'node:path'
import { dialog, type BrowserWindow, type FileFilter } from 'electron'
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

export async function choosePath(window: BrowserWindow, kind: PathKind): Promise<string | null> {
  const { canceled, filePaths } = await dialog.showOpenDialog(window, {
    properties: [kind === 'folder' ? 'openDirectory' : 'openFile'],
    filters: filters[kind],
  })
  return canceled ? null : filePaths[0]
}

export async function chooseSavePath(window: BrowserWindow, suggestedName: string): Promise<string | null> {
  const extension = extname(suggestedName).slice(1)
  const { canceled, filePath } = await dialog.showSaveDialog(window, {
    defaultPath: suggestedName,
    filters: [{ name: extension.toUpperCase(), extensions: [extension] }],
    properties: ['createDirectory', 'showOverwriteConfirmation'],
  })
  return canceled ? null : filePath
}
