import { InvalidArgumentError, type Command } from 'commander'
import type { Preview } from '../../../src-shared/api/data.ts'
import { badRequest } from '../../../src-shared/errors.ts'
import { repairSchema, type Repair } from '../../../src-shared/repairs.ts'
import { parseList, parsePairs, toNumber } from './option-values.ts'

export interface RepairOptions {
  target?: string[]
  event?: string | null
  missing?: { column: string; text: string }[]
  range?: Repair[]
  filter?: Repair[]
  merge?: { classes: string[]; into: string }[]
}

const parseMissing = parsePairs((column, text) => ({ column, text }))

const parseRange = parsePairs<Repair>((column, text) => {
  const ends = text.split(':').map((end) => (end === '' ? null : toNumber(end)))
  if (ends.length !== 2)
    throw new InvalidArgumentError('Write it as height=50:250; either end may be left out.')
  return { kind: 'valid-range', column, min: ends[0], max: ends[1] }
})

function parseFilter(text: string, earlier: Repair[] = []): Repair[] {
  const [, column, comparison, value] = /^(.+?)\s*(!=|<=|>=|=|<|>)\s*(.*)$/s.exec(text) ?? []
  if (!column)
    throw new InvalidArgumentError('Write a column, one of = != < <= > >= and a value, as in "age>=18".')
  return [...earlier, repairSchema.parse({ kind: 'row-filter', column, comparison, value })]
}

const parseMerge = parsePairs((classes, into) => ({ classes: parseList(classes), into }))

export const addRepairOptions = (command: Command): Command =>
  command
    .optionsGroup('Repairs (each may be repeated):')
    .option('--missing <column=codes>', 'values that stand for missing', parseMissing)
    .option('--range <column=min:max>', 'values outside the range count as missing', parseRange)
    .option('--filter <condition>', 'use only the rows where this holds, as in "age>=18"', parseFilter)
    .option('--merge <classes=name>', 'merge classes of the target, or values of --event', parseMerge)
    .optionsGroup('Options:')

/** In a file with decimal commas, 9,99 may be one number or two, and 1,250 a little over 1 or over 1000. */
export async function checkCommas(
  { missing = [], filter = [] }: RepairOptions,
  preview: () => Promise<Preview>,
): Promise<void> {
  const unsure = [
    ...missing.filter(({ text }) => /\d,\d/.test(text.replace(/"[^"]*,(?!\d{3}")\d+"/g, ''))),
    ...filter.flatMap((repair) =>
      repair.kind === 'row-filter' && /\d,\d{3}$/.test(repair.value)
        ? { column: repair.column, text: repair.value }
        : [],
    ),
  ]
  if (unsure.length === 0) return
  const { table } = await preview()
  const found = unsure.find(({ column }) =>
    table?.columns.some(({ name, kind }) => name === column && kind === 'number'),
  )
  if (found && table?.reading.decimal === ',')
    throw badRequest(
      `The file has decimal commas, so ${found.text} for "${found.column}" could be read two ways. Write a number with a point (9.99), and put a space after a comma between two ("9, 99").`,
    )
}

export function repairsOf({
  target,
  event,
  missing = [],
  range = [],
  filter = [],
  merge = [],
}: RepairOptions) {
  const merges = merge.map((merged): Repair => {
    if (!target) throw badRequest('--merge joins classes of the target, so it needs --target.')
    return { kind: 'merge-classes', column: event ?? target[0], ...merged }
  })
  const codes = missing.map(({ column, text }): Repair => ({
    kind: 'missing-codes',
    column,
    codes: parseList(text),
  }))
  const repairs = [...codes, ...range, ...filter, ...merges]
  return repairs.length > 0 ? repairs : undefined
}
