import { InvalidArgumentError, Option, type Command } from 'commander'
import { columnKindSchema, readingSchema, type Reading } from '../../../src-shared/reading.ts'
import { parseNumber, parsePairs } from './option-values.ts'

export type ReadingOptions = Omit<Reading, 'kinds'> & { kind?: Reading['kinds'] }

const parseKinds = parsePairs((column, text) => {
  const { data: kind } = columnKindSchema.safeParse(text)
  if (!kind) throw new InvalidArgumentError(`The kinds are ${columnKindSchema.options.join(', ')}.`)
  return { column, kind }
})

export const addReadingOptions = (command: Command): Command =>
  command
    .optionsGroup('Reading the file:')
    .option('--encoding <name>', 'text encoding, such as windows-1252 (default: utf-8)')
    .option('--delimiter <character>', 'what separates the cells: a character, "tab" or "space"', (text) =>
      text === 'tab' || text === '\\t' ? '\t' : text === 'space' ? ' ' : text,
    )
    .addOption(new Option('--decimal <mark>', 'the decimal mark').choices(['.', ',']))
    .addOption(new Option('--date-order <order>', 'day, month or year first').choices(['dmy', 'mdy', 'ymd']))
    .option('--header', 'the first row holds the names')
    .option('--no-header', 'the first row is data')
    .option(
      '--header-rows <count>',
      'rows of names, groups and units',
      parseNumber(readingSchema.shape.headerRows),
    )
    .option('--skip-rows <count>', 'lines to pass over at the top', parseNumber(readingSchema.shape.skipRows))
    .option('--sheet <name>', 'the sheet of a workbook')
    .addOption(
      new Option('--totals <what>', 'rows that sum up others (default: drop)').choices([
        'drop',
        'last',
        'keep',
      ]),
    )
    .option('--as-written', 'mend no cell by its column, and let every quoted cell stand')
    .option('--kind <column=kind>', 'read a column as number, category, date or text', parseKinds)
    .optionsGroup('Options:')

export function readingOf(options: ReadingOptions): Reading {
  const { encoding, delimiter, decimal, dateOrder, header, headerRows, skipRows, sheet, totals, asWritten } =
    options
  return {
    encoding,
    delimiter,
    decimal,
    dateOrder,
    header,
    headerRows,
    skipRows,
    sheet,
    totals,
    asWritten,
    kinds: options.kind,
  }
}
