// Rows to score are read a block at a time, and only the columns that a model needs are typed.
import { badFile, orRefusal, WinnowError } from '../../../src-shared/errors.ts'
import { message, remedy, type Message } from '../../../src-shared/message.ts'
import type { Reading } from '../../../src-shared/reading.ts'
import { columnNamed } from '../columns.ts'
import type { Table } from '../table.ts'
import { quoted, quotedColumns, suggestion } from '../wording.ts'
import { bodyOf } from './body.ts'
import { ColumnRules } from './column-rules.ts'
import { kindOf, shownDateOrder, shownDecimal } from './conventions.ts'
import type { Cell, SourceFile } from './grid.ts'
import { notationsByColumn, type FirstSource } from './later-reading.ts'
import { findLayout, type Layout } from './layout.ts'
import { openGrid } from './open-grid.ts'
import { surveysOf, type Survey } from './survey.ts'

/** Few enough that a block's cells die young, which keeps the heap small. */
const cellsPerBlock = 20_000

/** The file that a model was made from. */
export interface FirstFile {
  table: Table
  source: FirstSource
}

export interface Wanted {
  needed: string[]
  /** Read where the file has them, and they raise no question. */
  optional: string[]
  /** Asked for by name, to come out as they are. */
  carried: string[]
}

export interface Block {
  /** Every cell of each row, as the file spells it. */
  cells: Cell[][]
  /** The wanted columns. */
  table: Table
}

export interface NewRows {
  layout: Layout
  /** Columns with bytes that are not text in the encoding that was assumed. None of them is wanted. */
  garbled: string[]
  rows: number
  reading: Reading
  notes: Message[]
  blocks(): AsyncGenerator<Block>
}

/** What the columns show of how numbers and dates are written. Those that are not read show it in their first rows. */
function conventionsOf(layout: Layout, read: Survey[]): Reading {
  const surveys = [...read, ...surveysOf(layout).filter((survey) => kindOf(survey) !== 'category')]
  return { decimal: shownDecimal(surveys), dateOrder: shownDateOrder(surveys) }
}

/** A database may export its names in capitals. */
function matchCase({ names, spellings, notes }: Layout, wanted: string[]): void {
  for (const name of wanted.filter((one) => !names.includes(one))) {
    const alike = names.filter((own) => !wanted.includes(own) && own.toLowerCase() === name.toLowerCase())
    if (alike.length !== 1) continue
    names[names.indexOf(alike[0])] = name
    spellings.set(name, spellings.get(alike[0]) ?? alike[0])
    notes.push(`The column ${quoted(alike[0])} is taken for ${quoted(name)}.`)
  }
}

async function openWith(
  file: SourceFile,
  given: Reading,
  first: FirstFile,
  { needed, optional }: Wanted,
  signal: AbortSignal,
  anyBytes: boolean,
): Promise<NewRows> {
  const earlier = first.source.reading
  const grid = await openGrid(file, given, signal, { anyLines: true, anyBytes })
  const header = given.header ?? (earlier.header === false ? undefined : true)
  const findsLabels = (earlier.headerRows ?? 1) > 1
  const layout = await findLayout(
    file.name,
    grid,
    { ...given, header },
    { keepsSparseRows: true, findsLabels },
  )
  matchCase(layout, [...needed, ...optional])
  const lacking = needed.filter((name) => !layout.names.includes(name))
  if (lacking.length > 0)
    throw badFile(
      `${file.name} lacks ${quotedColumns(lacking)}, which the model needs. ${suggestion(lacking[0], layout.names).replace('Choose from', 'It has')}`,
    )

  const names = [...new Set([...needed, ...optional])].filter((name) => layout.names.includes(name))
  const notations = notationsByColumn(first.source)
  const found = names.map((name) => ({
    name,
    place: layout.names.indexOf(name),
    rules: new ColumnRules(columnNamed(first.table, name), notations.get(name) ?? []),
  }))
  const notes = [...layout.notes]
  const garbled = new Set<string>()
  const checkText = (cells: Cell[]) =>
    layout.names.forEach((name, place) => String(cells[place]).includes('\uFFFD') && garbled.add(name))
  if (anyBytes) checkText(layout.names)
  let rows = 0
  for await (const batch of bodyOf(file.name, grid, layout, notes, signal))
    for (const cells of batch.rows) {
      for (const { place, rules } of found) rules.see(cells[place], rows)
      if (anyBytes) checkText(cells)
      rows++
    }

  const shown = conventionsOf(
    layout,
    found.map(({ rules }) => rules.survey),
  )
  const { decimal = shown.decimal, dateOrder = earlier.dateOrder === 'ymd' ? 'ymd' : shown.dateOrder } = given
  const reading = { ...grid.reading, decimal, dateOrder }
  // Another delimiter means another program, whose decimal mark may differ too.
  const isAlike = [undefined, earlier.delimiter].includes(reading.delimiter)
  const inherited = { ...earlier, decimal: isAlike ? earlier.decimal : undefined }
  const wanted = found.filter(({ name, rules }) => {
    const settled = orRefusal(() => notes.push(...rules.settle(reading, inherited, (row) => `row ${row}`)))
    if (settled instanceof WinnowError && needed.includes(name)) throw settled
    return !(settled instanceof WinnowError)
  })

  async function blockOf(cells: Cell[][]): Promise<Block> {
    const columns = wanted.map(({ place, rules }) =>
      rules.read(
        cells.map((row) => row[place]),
        layout,
      ),
    )
    return { cells, table: { rows: cells.length, columns: await Promise.all(columns) } }
  }
  async function* blocks() {
    const held: Cell[][] = []
    for await (const batch of bodyOf(file.name, grid, layout, [], signal)) {
      for (const row of batch.rows) held.push(row)
      if (held.length * layout.names.length >= cellsPerBlock) yield await blockOf(held.splice(0))
    }
    if (held.length > 0) yield await blockOf(held)
  }
  return {
    layout,
    rows,
    reading: { ...reading, decimal: decimal ?? inherited.decimal },
    notes: [...grid.notes, ...notes],
    blocks,
    garbled: [...garbled],
  }
}

const isBadFile = (error: unknown) => error instanceof WinnowError && error.code === 'bad-file'

/** Reads the file once to count its rows and settle every question, so that none comes up while it is scored. */
export async function openNewRows(
  file: SourceFile,
  given: Reading,
  first: FirstFile,
  wanted: Wanted,
  signal: AbortSignal,
): Promise<NewRows> {
  const earlier = first.source.reading
  const open = (assumed: Reading, anyBytes = false) =>
    openWith(file, { ...given, ...assumed }, first, wanted, signal, anyBytes)
  const unlessBad = (assumed: Reading, anyBytes = false) =>
    open(assumed, anyBytes).catch((error) => (isBadFile(error) ? null : Promise.reject(error)))
  const { delimiter = earlier.delimiter, sheet = earlier.sheet } = given
  try {
    // A lone column cannot show its delimiter, so the first file's is tried first.
    return (await unlessBad({ delimiter, sheet })) ?? (await open({}))
  } catch (error) {
    if (!isBadFile(error) || given.encoding) throw error
    // Where the first file was UTF-8, a stray byte is let pass only in a column that nobody asked for.
    const { encoding = 'utf-8' } = earlier
    const isUnknown = encoding.startsWith('utf-')
    const opened = await (isUnknown ? unlessBad({}, true) : unlessBad({ encoding }))
    const asked = [...wanted.needed, ...wanted.optional, ...wanted.carried]
    if (!opened || opened.garbled.some((name) => asked.includes(name))) throw error
    const outcome = isUnknown
      ? 'some text that the model does not need cannot be read'
      : `its text is read as ${encoding}, like the first file's`
    opened.notes.push(
      message`${file.name} is not UTF-8, so ${outcome}[ (${remedy('choose-encoding')} names its encoding)].`,
    )
    return opened
  }
}
