// The engine process: a workbench that serves its parent, and ends with it.
import { toErrorReport } from '../../../src-shared/errors.ts'
import { Workbench } from '../../workbench/workbench.ts'
import type { EngineMessage, EngineRequest } from '../engine-process.ts'

function send(message: EngineMessage): void {
  // Without a callback, a parent that has just gone would be an unhandled error.
  process.send?.(message, () => {})
}

const workbench = new Workbench({
  remembers: true,
  looksAhead: true,
  emit(event) {
    if (event.kind === 'changed') send({ projectPath: workbench.projectPath })
    send({ event })
  },
})

process.on('message', async ({ id, route, request }: EngineRequest) => {
  try {
    send({ id, reply: { result: await workbench.handle(route, request) } })
  } catch (error) {
    const report = toErrorReport(error)
    if (report.code === 'internal') console.error(error)
    send({ id, reply: { error: report } })
  }
})

process.on('disconnect', () => void workbench.close().finally(() => process.exit(0)))
// Ctrl+C and a closed terminal reach the whole process group; the parent decides what they mean.
for (const signal of ['SIGINT', 'SIGHUP']) process.on(signal, () => {})
