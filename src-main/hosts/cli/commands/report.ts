import { extname } from 'node:path'
import { Command, Option } from 'commander'
import { csvTableSchema, paperSchema, type CsvTable, type Paper } from '../../../../src-shared/api/report.ts'
import { badRequest } from '../../../../src-shared/errors.ts'
import { printResult } from '../output.ts'
import { addRunOptions, withWorkbench, type RunOptions } from '../workbench-client.ts'

type ReportOptions = RunOptions & { out: string; paper: Paper; table: CsvTable }

export const command = addRunOptions(
  new Command('report')
    .description("write a project's report as PDF, or one of its tables as CSV")
    .argument('<project>', 'a .winnow file')
    .requiredOption('--out <file>', 'a .pdf or .csv file')
    .addOption(new Option('--paper <size>', 'for a PDF').choices(paperSchema.options).default('a4'))
    .addOption(new Option('--table <name>', 'for a CSV').choices(csvTableSchema.options).default('summary')),
).action((project: string, options: ReportOptions) =>
  withWorkbench(options, async (call) => {
    const { out: path, paper, table } = options
    const extension = extname(path).toLowerCase()
    if (extension !== '.pdf' && extension !== '.csv') {
      throw badRequest(`--out must name a .pdf or a .csv file, and "${path}" is neither.`)
    }
    await call('project.open', { path: project })
    const written = await (extension === '.pdf'
      ? call('report.pdf', { path, paper })
      : call('report.csv', { path, table }))
    printResult(options, written, () => `Wrote ${path}.`)
  }),
)
