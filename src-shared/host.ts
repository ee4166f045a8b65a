import type { WorkbenchEvent } from './api/events.ts'
import type { Reply } from './api/index.ts'

export type PathKind = 'table' | 'model' | 'project' | 'folder'

/** What Electron's preload script exposes as `window.winnow`. */
export interface DesktopBridge {
  send(route: string, request: unknown): Promise<Reply>
  subscribe(listener: (event: WorkbenchEvent) => void): void
  /** Empty for a file that is not on a disk. */
  pathOf(file: File): Promise<string>
  choosePath(kind: PathKind): Promise<string | null>
  chooseSavePath(suggestedName: string): Promise<string | null>
}
