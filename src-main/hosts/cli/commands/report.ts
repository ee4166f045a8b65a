import { extname } from 'node:path'
import { Command, Option } from 'commander'
import { csvTableSchema, paperSchema, type CsvTable, type Paper } from '../../../../src-shared/api/report.ts'
import { badRequest } from '../../../../src-shared/errors.ts'
import { describeMovedPath } from '../../../../src-shared/present/final-test.ts'
import { printNote, printResult, verbatimOption } from '../output.ts'
import { addRunOptions, withWorkbench, type RunOptions } from '../workbench-client.ts'

type ReportOptions = RunOptions & { out: string; paper: Paper; table: CsvTable; verbatim?: boolean }

const kindsOfFile = '.pdf, .csv, .xlsx, .onnx or .sql'

export const command = addRunOptions(
  new Command('report')
    .description(
      "write a project's report as PDF, one of its tables as CSV or Excel, or its final model as ONNX or SQL",
    )
    .argument('<project>', 'a .winnow file')
    .requiredOption('--out <file>', `a ${kindsOfFile} file`)
    .addOption(new Option('--paper <size>', 'for a PDF').choices(paperSchema.options).default('a4'))
    .addOption(
      new Option('--table <name>', 'for CSV or Excel').choices(csvTableSchema.options).default('summary'),
    )
    .addOption(verbatimOption()),
).action((project: string, options: ReportOptions) =>
  withWorkbench(options, async (call) => {
    const { out: path, paper, table, verbatim } = options
    const writeTable = () => call('report.csv', { path, table, verbatim, ranks: true })
    const writeModel = () => call('selection.exportModel', { path })
    const writers: Partial<Record<string, () => Promise<object>>> = {
      '.pdf': () => call('report.pdf', { path, paper, ranks: true }),
      '.csv': writeTable,
      '.xlsx': writeTable,
      '.onnx': writeModel,
      '.sql': writeModel,
    }
    const write = writers[extname(path).toLowerCase()]
    if (!write) throw badRequest(`--out must name a ${kindsOfFile} file, and "${path}" is none of these.`)
    await call('project.open', { path: project })
    const written = await write()
    const selection = await call('selection.get', {})
    const movedPath = selection?.stale === false && describeMovedPath(selection)
    if (movedPath) printNote(movedPath)
    printResult(options, written, () => `Wrote ${path}.`)
  }),
)
