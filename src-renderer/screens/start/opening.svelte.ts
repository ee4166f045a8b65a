import { isFaultOfFile } from '../../../src-shared/errors.ts'
import type { PathKind } from '../../../src-shared/host.ts'
import type { Reading } from '../../../src-shared/reading.ts'
import { call, host } from '../../lib/host/index.ts'
import { runJob } from '../../lib/jobs.svelte.ts'
import { attempt, showError } from '../../lib/messages.svelte.ts'

/** The file whose reading options the analyst is being asked for. */
export const unread = $state<{ path: string | null }>({ path: null })

export const openProject = (path: string) => attempt(() => call('project.open', { path }))

export async function chooseAndOpen(kind: PathKind): Promise<void> {
  const path = await attempt(() => host.choose(kind))
  if (path === null || path === undefined) return
  if (kind === 'folder') await attempt(() => call('project.create', { from: { file: path } }))
  else await (kind === 'project' ? openProject(path) : openFile(path))
}

/** Opens a project, or imports a table into a new one. */
export async function openFile(path: string): Promise<void> {
  if (path.toLowerCase().endsWith('.winnow')) return void (await openProject(path))
  try {
    await call('project.create', { from: { file: path } })
  } catch (error) {
    if (isFaultOfFile(error)) unread.path = path
    else showError(error)
  }
}

/** For a drop anywhere on a screen. A drop zone has taken its own, and the open project is saved as it stands. */
export async function openDropped({ dataTransfer, defaultPrevented }: DragEvent): Promise<void> {
  const file = dataTransfer?.files[0]
  if (!file || defaultPrevented || document.querySelector('dialog[open]')) return
  const path = await attempt(() => host.pathOf([file]))
  if (path) await openFile(path)
}

export async function importUnread(reading: Reading): Promise<void> {
  if (await runJob('project.create', { from: { file: unread.path as string }, reading })) unread.path = null
}
