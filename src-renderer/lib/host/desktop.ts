import { badFile } from '../../../src-shared/errors.ts'
import type { DesktopBridge } from '../../../src-shared/host.ts'
import { mainFile, type Host } from './host.ts'

export const desktopHost = (bridge: DesktopBridge): Host => ({
  kind: 'electron',
  // Through JSON, since Svelte's state proxies cannot be cloned across the bridge.
  send: (route, request) => bridge.send(route, JSON.parse(JSON.stringify(request))),
  subscribe: bridge.subscribe,
  async pathOf(files) {
    const file = mainFile(files)
    const path = await bridge.pathOf(file)
    // As when it is dragged straight out of a mail or an archive.
    if (!path)
      throw badFile(`"${file.name}" is not a file on a disk. Save it in a folder, and drop it from there.`)
    return path
  },
  choose: bridge.choosePath,
  async save(suggestedName, write) {
    const path = await bridge.chooseSavePath(suggestedName)
    if (path) await write(path)
    return path !== null
  },
})
