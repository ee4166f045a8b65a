import { extname } from 'node:path'
import { countOf } from '../../../src-shared/format.ts'
import { message, remedy } from '../../../src-shared/message.ts'
import type { OutputTable } from '../../report/cells.ts'
import { csvChunks } from '../../report/csv.ts'
import { xlsxChunks } from '../../report/xlsx.ts'
import { guarded } from '../../table/formula-guard.ts'
import { quoted } from '../../table/wording.ts'
import type { Context } from '../context.ts'
import { writeOutput, type Destination } from '../output.ts'

/** Excel if the path ends in .xlsx, and else CSV: for a spreadsheet, or `verbatim` for a program. */
export async function writeTable(
  { project, run }: Context,
  destination: Destination & { verbatim?: boolean },
  table: OutputTable,
): Promise<void> {
  if (extname(destination.path).toLowerCase() === '.xlsx')
    return writeOutput(project, destination, xlsxChunks(table))
  if (destination.verbatim) return writeOutput(project, destination, csvChunks(table))

  const marked = { count: 0, first: '' }
  async function* forSpreadsheets() {
    // Without a byte-order mark Excel misreads UTF-8.
    yield '\uFEFF'
    yield* csvChunks(table, (text) => {
      const safe = guarded(text)
      if (safe !== text && marked.count++ === 0) marked.first = text
      return safe
    })
  }
  await writeOutput(project, destination, forSpreadsheets())
  if (marked.count > 0)
    run.notice(
      message`A leading ' was put on ${countOf(marked.count, 'cell')}, such as ${quoted(marked.first)}, which a spreadsheet would run as a formula. Winnow takes it off again, but other programs do not.[ For the text as it is, use ${remedy('export-unchanged')}.]`,
    )
}
