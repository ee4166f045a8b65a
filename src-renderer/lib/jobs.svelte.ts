import { SvelteSet } from 'svelte/reactivity'
import type { Job } from '../../src-shared/api/events.ts'
import type { RequestOf, ResultOf, RouteName } from '../../src-shared/api/index.ts'
import { call } from './host/index.ts'
import { attempt } from './messages.svelte.ts'
import { refreshProject, settingsSaved } from './project.svelte.ts'
import { queriesAnswered } from './query.svelte.ts'

let list = $state.raw<Job[]>([])
const asked = new SvelteSet<string>()

export const jobs = {
  /** The jobs that are running or waiting, oldest first. */
  get list() {
    return list
  },
}

export function trackJob(job: Job): void {
  const others = list.filter(({ id }) => id !== job.id)
  const active = job.state === 'running' || job.state === 'waiting'
  list = active ? [...others, job].sort((a, b) => a.id - b.id) : others
}

export function forgetJobs(): void {
  list = []
}

/** The active job of a route, or of a whole subject such as `selection.`. */
export const activeJob = (routePrefix: string): Job | undefined =>
  list.find(({ route }) => route.startsWith(routePrefix))

/** Unlike `activeJob`, true from the very click, before the engine has said anything. */
export const isBusy = (routePrefix: string): boolean =>
  activeJob(routePrefix) !== undefined || [...asked].some((route) => route.startsWith(routePrefix))

/** Runs a job for the analyst, once however often they click. A failure is shown, and gives `undefined`. */
export async function runJob<Name extends RouteName>(
  name: Name,
  request: RequestOf<Name>,
): Promise<ResultOf<Name> | undefined> {
  if (asked.has(name)) return undefined
  asked.add(name)
  // Clicking the button is often what commits the field above it.
  await settingsSaved()
  const result = await attempt(() => call(name, request))
  // Busy until the result is on screen, or the next click would answer a question that has not been shown.
  await refreshProject()
  await queriesAnswered()
  asked.delete(name)
  return result
}
