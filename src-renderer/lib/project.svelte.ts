import type { ProjectState } from '../../src-shared/api/project.ts'
import type { Setup } from '../../src-shared/setup.ts'
import { call } from './host/index.ts'
import { attempt, dismissSeenErrors } from './messages.svelte.ts'

let state = $state.raw<ProjectState | null>(null)
let revision = $state(0)
let latestRequest = 0
let lastRefresh = Promise.resolve()
let lastChange = Promise.resolve(true)

export const project = {
  /** Null on the start screen. */
  get state() {
    return state
  },
  /** For wording. Results are shown only where there is a study. */
  get task() {
    return state?.study?.task ?? 'regression'
  },
  /** Grows whenever the engine says that the project changed. */
  get revision() {
    return revision
  },
}

export function refreshProject(): Promise<void> {
  const request = ++latestRequest
  lastRefresh = attempt(() => call('project.state', {})).then((fresh) => {
    // An overtaken refresh is done when the one that overtook it is.
    if (request !== latestRequest) return lastRefresh
    if (fresh === undefined) return
    // They would be read as errors of the next project.
    if (fresh?.path !== state?.path) dismissSeenErrors(Infinity)
    state = fresh
    revision++
  })
  return lastRefresh
}

/**
 * Changes the setup; false if the engine refused, which the analyst has then been told. Changes wait for a running
 * job and for each other, so one that edits a list is given as a function of the setup that it will meet.
 */
export function configure(change: Partial<Setup> | ((setup: Setup) => Partial<Setup>)): Promise<boolean> {
  const path = state?.path
  lastChange = lastChange.then(async () => {
    if (!state || state.path !== path) return false
    const patch = $state.snapshot(typeof change === 'function' ? change(state.setup) : change)
    const changed = await attempt(() => call('project.configure', patch))
    if (changed && state?.path === path) state = changed
    return changed !== undefined
  })
  return lastChange
}

/** Resolves when the settings that the analyst has entered so far are in force. */
export const settingsSaved = (): Promise<unknown> => lastChange
