import type { ProjectState } from '../../src-shared/api/project.ts'
import type { Setup } from '../../src-shared/setup.ts'
import { call } from './host/index.ts'
import { attempt } from './messages.svelte.ts'

let state = $state.raw<ProjectState | null>(null)
let revision = $state(0)
let latestRequest = 0

export const project = {
  /** Null on the start screen. */
  get state() {
    return state
  },
  /** Grows whenever the engine says that the project changed. */
  get revision() {
    return revision
  },
}

export async function refreshProject(): Promise<void> {
  const request = ++latestRequest
  const fresh = await attempt(() => call('project.state', {}))
  if (fresh === undefined || request !== latestRequest) return
  state = fresh
  revision++
}

/** Changes the setup; false if the engine refused, which the analyst has then been told. */
export async function configure(patch: Partial<Setup>): Promise<boolean> {
  const changed = await attempt(() => call('project.configure', $state.snapshot(patch)))
  // The next patch may be built from this one before the `changed` event arrives.
  if (changed) state = changed
  return changed !== undefined
}
