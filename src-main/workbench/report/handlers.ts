import type { Call } from '../../../src-shared/api/index.ts'
import type { reportRoutes } from '../../../src-shared/api/report.ts'
import { describeEarlier } from '../../../src-shared/present/saved.ts'
import type { Run } from '../../compute/run.ts'
import { writeAtomically } from '../../compute/write-atomically.ts'
import { csvChunks } from '../../report/csv.ts'
import { snippetsFor } from '../../report/snippets.ts'
import { pdfTask } from '../../report/tasks.ts'
import type { Handlers } from '../context.ts'
import { csvRows, keptFileColumns } from './csv-rows.ts'
import { gatherContents } from './gather.ts'

async function gather(call: Call, run: Run) {
  const contents = await gatherContents(call)
  if (contents.earlier.length > 0) run.notice(describeEarlier(...contents.earlier))
  return contents
}

export const reportHandlers = (call: Call): Handlers<typeof reportRoutes> => ({
  async 'report.pdf'({ path, paper }, { run }) {
    const { bytes, warnings } = await run.pool.run(pdfTask, await gather(call, run), paper, run.signal)
    await writeAtomically(path, [bytes])
    warnings.forEach(run.notice)
    return { path }
  },

  async 'report.csv'({ path, table }, context) {
    await writeAtomically(path, csvChunks(csvRows(table, await gather(call, context.run), call, context)))
    return { path }
  },

  async 'report.snippets'(_, { project }) {
    const selection = await call('selection.get', {})
    return selection && !selection.stale ? snippetsFor(keptFileColumns(project, selection)) : null
  },

  async 'report.saveChart'({ path, base64 }) {
    await writeAtomically(path, [Buffer.from(base64, 'base64')])
    return { path }
  },
})
