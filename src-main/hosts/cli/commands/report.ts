import { extname } from 'node:path'
import { Command, Option } from 'commander'
import { csvTableSchema, paperSchema, type CsvTable, type Paper } from '../../../../src-shared/api/report.ts'
import { badRequest } from '../../../../src-shared/errors.ts'
import { describeMovedPath } from '../../../../src-shared/present/final-test.ts'
import { printNote, printResult, verbatimOption } from '../output.ts'
import { addRunOptions, withWorkbench, type RunOptions } from '../workbench-client.ts'

type ReportOptions = RunOptions & { out: string; paper: Paper; table: CsvTable; verbatim?: boolean }

export const command = addRunOptions(
  new Command('report')
    .description("write a project's report as PDF, or one of its tables as CSV or Excel")
    .argument('<project>', 'a .winnow file')
    .requiredOption('--out <file>', 'a .pdf, .csv or .xlsx file')
    .addOption(new Option('--paper <size>', 'for a PDF').choices(paperSchema.options).default('a4'))
    .addOption(
      new Option('--table <name>', 'for CSV or Excel').choices(csvTableSchema.options).default('summary'),
    )
    .addOption(verbatimOption()),
).action((project: string, options: ReportOptions) =>
  withWorkbench(options, async (call) => {
    const { out: path, paper, table, verbatim } = options
    const extension = extname(path).toLowerCase()
    if (!['.pdf', '.csv', '.xlsx'].includes(extension)) {
      throw badRequest(`--out must name a .pdf, .csv or .xlsx file, and "${path}" is none of these.`)
    }
    await call('project.open', { path: project })
    const written = await (extension === '.pdf'
      ? call('report.pdf', { path, paper })
      : call('report.csv', { path, table, verbatim }))
    const selection = await call('selection.get', {})
    const movedPath = selection?.stale === false && describeMovedPath(selection)
    if (movedPath) printNote(movedPath)
    printResult(options, written, () => `Wrote ${path}.`)
  }),
)
