import type { WorkbenchEvent } from '../../../src-shared/api/events.ts'
import type { Reply } from '../../../src-shared/api/index.ts'
import type { PathKind } from '../../../src-shared/host.ts'

/** What differs between Electron and a browser. Every path is one that the engine can use. */
export interface Host {
  kind: 'electron' | 'browser'
  send(route: string, request: unknown): Promise<Reply>
  subscribe(listener: (event: WorkbenchEvent) => void): void
  /** Of the `mainFile`. The others, such as a model's weights, stay beside it. */
  pathOf(files: File[]): Promise<string>
  /** Null if the analyst cancels. A browser has no way to choose a project: it lists the recent ones. */
  choose(kind: PathKind): Promise<string | null>
  /** False if the analyst cancels. */
  save(suggestedName: string, write: (path: string) => Promise<unknown>): Promise<boolean>
}

export const mainFile = (files: File[]): File =>
  files.find(({ name }) => /\.(json|onnx)$/i.test(name)) ?? files[0]
