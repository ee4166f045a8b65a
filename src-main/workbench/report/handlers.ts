import type { Call } from '../../../src-shared/api/index.ts'
import type { reportRoutes } from '../../../src-shared/api/report.ts'
import { describeEarlier } from '../../../src-shared/present/saved.ts'
import { snippetsFor } from '../../report/snippets.ts'
import { pdfTask } from '../../report/tasks.ts'
import type { Context, Handlers } from '../context.ts'
import { descriptionForReport } from '../final-model/description.ts'
import { rankingForReport } from '../importance/for-report.ts'
import { measureMonotoneCost } from '../model/monotone-cost.ts'
import { writeOutput } from '../output.ts'
import { csvRows, keptFileColumns } from './csv-rows.ts'
import { gatherContents } from './gather.ts'
import { writeTable } from './write-table.ts'

async function gather(call: Call, context: Context, ranks: boolean) {
  const contents = await gatherContents(call)
  if (contents.earlier.length > 0) context.run.notice(describeEarlier(...contents.earlier))
  if (ranks) contents.ranking ??= await rankingForReport(context, contents.selection)
  return contents
}

export const reportHandlers = (call: Call): Handlers<typeof reportRoutes> => ({
  async 'report.pdf'({ path, paper, ranks }, context) {
    const { project, run } = context
    await measureMonotoneCost(context)
    const contents = await gather(call, context, ranks)
    if (contents.selection?.holdout) contents.description = await descriptionForReport(context)
    const { bytes, warnings } = await run.pool.run(pdfTask, contents, paper, run.signal)
    await writeOutput(project, { path }, [bytes])
    warnings.forEach(run.notice)
    return { path }
  },

  async 'report.csv'({ path, table, verbatim, ranks }, context) {
    const hasIndices = table === 'summary' || table === 'indices'
    const rows = csvRows(table, await gather(call, context, ranks && hasIndices), call, context)
    const reading = table === 'reduced' ? context.project.source.reading : undefined
    await writeTable(context, { path, verbatim }, { rows, reading })
    return { path }
  },

  async 'report.snippets'(_, { project }) {
    const selection = await call('selection.get', {})
    if (!selection || selection.stale) return null
    const spellings = await project.spellings()
    return snippetsFor(keptFileColumns(project, selection).map((name) => spellings.get(name) ?? name))
  },

  async 'report.saveChart'({ path, base64 }, { project }) {
    await writeOutput(project, { path }, [Buffer.from(base64, 'base64')])
    return { path }
  },
})
