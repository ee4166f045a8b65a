import type { WorkbenchEvent } from '../../src-shared/api/events.ts'
import { host } from '../lib/host/index.ts'
import { forgetJobs, trackJob } from '../lib/jobs.svelte.ts'
import { notify } from '../lib/messages.svelte.ts'
import { loadPreferences } from '../lib/preferences.svelte.ts'
import { refreshProject } from '../lib/project.svelte.ts'
import { runCommand } from './commands.ts'
import { connection } from './connection.svelte.ts'

function handle(event: WorkbenchEvent): unknown {
  switch (event.kind) {
    case 'job':
      return trackJob(event.job)
    case 'notice':
      return notify(event.text)
    case 'changed':
      return refreshProject()
    case 'menu':
      return runCommand(event.command)
    case 'disconnected':
      connection.lostBecause = event.reason
      return forgetJobs()
  }
}

/** Listens to the engine, and fetches what the first paint needs. */
export async function connect(): Promise<void> {
  host.subscribe(handle)
  // A chart measures its labels once, so the font must be there before it draws.
  await Promise.all([refreshProject(), loadPreferences(), document.fonts.load('1em "Inter Variable"')])
}
