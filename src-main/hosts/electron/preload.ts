import { contextBridge, ipcRenderer, webUtils } from 'electron'
import type { WorkbenchEvent } from '../../../src-shared/api/events.ts'
import type { DesktopBridge } from '../../../src-shared/host.ts'
import { channels } from './channels.ts'

contextBridge.exposeInMainWorld('winnow', {
  send: (route, request) => ipcRenderer.invoke(channels.send, route, request),
  subscribe: (listener) =>
    void ipcRenderer.on(channels.event, (_sender, event: WorkbenchEvent) => listener(event)),
  async pathOf(file) {
    const path = webUtils.getPathForFile(file)
    if (path) await ipcRenderer.invoke(channels.dropped, path)
    return path
  },
  choosePath: (kind) => ipcRenderer.invoke(channels.choosePath, kind),
  chooseSavePath: (suggestedName) => ipcRenderer.invoke(channels.chooseSavePath, suggestedName),
} satisfies DesktopBridge)
