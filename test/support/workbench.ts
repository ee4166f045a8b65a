import { onTestFinished } from 'vitest'
import { Workbench } from '../../src-main/workbench/workbench.ts'
import { scratchFolder } from './scratch.ts'

/** A workbench with folders of its own, which keeps its events and is closed when the test ends. */
export function createWorkbench(options = {}) {
  const events = []
  const folders = { projects: scratchFolder(), settings: scratchFolder() }
  const workbench = new Workbench({ emit: (event) => events.push(event), threads: 2, folders, ...options })
  onTestFinished(() => workbench.close())
  return { workbench, call: workbench.call, events, folders }
}
