import { Command, InvalidArgumentError } from 'commander'
import { z } from 'zod'
import { badRequest } from '../../../../src-shared/errors.ts'
import {
  describeFinalModel,
  describeScored,
  previewCells,
} from '../../../../src-shared/present/final-model.ts'
import { parseList, parseNumber } from '../option-values.ts'
import { formatTable, printNote, printResult, verbatimOption } from '../output.ts'
import { addReadingOptions, readingOf, type ReadingOptions } from '../reading-options.ts'
import { addRunOptions, withWorkbench, type RunOptions } from '../workbench-client.ts'

interface ScoreOptions extends RunOptions, ReadingOptions {
  out?: string
  id?: string[]
  reasons?: number
  verbatim?: boolean
}

function parseOut(path: string): string {
  if (!/\.(csv|xlsx)$/i.test(path)) throw new InvalidArgumentError('The name must end in .csv or .xlsx.')
  return path
}

export const command = addReadingOptions(
  addRunOptions(
    new Command('score')
      .description("predict every row of a file with a project's final model")
      .argument('<project>', 'a .winnow file with a final choice')
      .argument('<file>', 'a table with the kept columns, in any order')
      .option('--out <file>', 'write the scored rows to a .csv or .xlsx file', parseOut)
      .option('--id <columns>', 'carry only these columns through (default: all)', parseList)
      .option('--reasons <count>', "add each row's main reasons", parseNumber(z.int().min(0)))
      .addOption(verbatimOption()),
  ),
).action((project: string, file: string, options: ScoreOptions) =>
  withWorkbench(options, async (call) => {
    const { out, id: ids, reasons, verbatim, json } = options
    const { kinds, ...reading } = readingOf(options)
    if (kinds)
      throw badRequest('score takes no --kind: each column is read as it was when the model was fitted.')
    await call('project.open', { path: project })
    const scored = await call('model.predictFile', {
      file,
      out,
      reading,
      using: 'final',
      ids,
      reasons,
      verbatim,
      list: json,
      listColumns: json && !out && (ids ?? reasons) !== undefined,
    })
    const model = await call('finalModel.get', {})
    const { classes, warnings, marks, notes, rows, preview, listed } = scored
    ;[...notes, ...warnings].forEach(printNote)
    printResult(options, { classes, ...listed, warnings, marks, notes, model }, () => {
      const ending = out
        ? ` Wrote ${out}.`
        : rows > preview.rows.length
          ? ' These are the first; --out FILE.csv saves them all.'
          : ''
      return [
        ...(out ? [] : [formatTable(preview.header, previewCells(preview)), '']),
        describeScored(scored) + ending,
        ...(model ? describeFinalModel(model) : []),
      ].join('\n')
    })
  }),
)
