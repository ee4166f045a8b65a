import type { DesktopBridge } from '../../../src-shared/host.ts'
import { mainFile, type Host } from './host.ts'

export const desktopHost = (bridge: DesktopBridge): Host => ({
  kind: 'electron',
  // Through JSON, since Svelte's state proxies cannot be cloned across the bridge.
  send: (route, request) => bridge.send(route, JSON.parse(JSON.stringify(request))),
  subscribe: bridge.subscribe,
  pathOf: async (files) => bridge.pathOf(mainFile(files)),
  choose: bridge.choosePath,
  async save(suggestedName, write) {
    const path = await bridge.chooseSavePath(suggestedName)
    if (path) await write(path)
    return path !== null
  },
})
