import { badFile, badSetup } from '../../../src-shared/errors.ts'
import { countOf } from '../../../src-shared/format.ts'
import { message, remedy, type Message } from '../../../src-shared/message.ts'
import type { ColumnKind, ColumnNotation, Notation, Reading } from '../../../src-shared/reading.ts'
import { createPause } from '../../compute/pause.ts'
import type { Column, Table } from '../table.ts'
import { quoted, quotedList, suggestion } from '../wording.ts'
import { bodyOf } from './body.ts'
import { CellCollector, NumberCollector } from './collectors.ts'
import { categoryNotes, valueNotes, type ReadCategory, type ReadColumn } from './column-notes.ts'
import { dateOrderOf, decimalOf, kindOf, shownDateOrder, shownDecimal, unsureNumber } from './conventions.ts'
import { dateOfNumber, readDate } from './dates.ts'
import { textOf, type Cell, type Grid } from './grid.ts'
import type { Layout } from './layout.ts'
import { isMissingMark, truthOf, unsavedFormula } from './marks.ts'
import { hintsAtNotation, inPlainNotation, notationNotes, notationsOf } from './notations.ts'
import { readNumber } from './numbers.ts'
import { Sightings, Survey } from './survey.ts'
import { levelColumn, valuesFromCells } from './typed-columns.ts'

export interface ReadResult {
  table: Table
  /** As it was settled. Reading the file again with it gives the same table. */
  reading: Reading
  notations: ColumnNotation[]
  notes: Message[]
}

export interface Assembled {
  result: ReadResult
  /** Where in a row each column's cell is. */
  places: number[]
  /** The line of each row. */
  lines: number[]
}

type Collector = NumberCollector | CellCollector

function chosenKinds({ names }: Layout, { kinds = [] }: Reading): (ColumnKind | undefined)[] {
  const chosen = new Map(kinds.map(({ column, kind }) => [column, kind]))
  for (const name of chosen.keys())
    if (!names.includes(name))
      throw badSetup(
        message`There is no column ${quoted(name)}[ for ${remedy('set-kind')}]. ${suggestion(name, names)}`,
      )
  return names.map((name) => chosen.get(name))
}

const isStoredAsText = ({ format }: Grid, cells: Cell[]) =>
  format !== 'text' && cells.every((cell) => typeof cell === 'string')

/** Numbers that a file stores as text are codes where they recur, and two of them, as 1.1 and 1.10, would become one. */
function areCodes({ cells }: CellCollector, rows: number): boolean {
  const numbers = [...new Set(cells.map(textOf))].map((text) => readNumber(text, '.')).filter(Number.isFinite)
  return new Set(numbers).size < numbers.length && cells.length <= Math.max(12, rows / 2)
}

/** Rewrites the cells as plain numbers, if the column is one of numbers in some notation. */
function applyNotations(
  name: string,
  collector: CellCollector,
  notations: Notation[],
  isChosen: boolean,
  notes: Message[],
): ColumnNotation[] {
  if (notations.length === 0) return []
  const plain = collector.cells.map((cell) => notations.reduce(inPlainNotation, cell))
  if (!isChosen && kindOf(collector.survey(plain)) !== 'number') return []
  notes.push(...notations.flatMap((notation) => notationNotes(name, notation, collector.cells)))
  collector.cells = plain
  return notations.map((notation) => ({ ...notation, column: name }))
}

/** A guess from the first rows. A wrong one costs a second pass over the file, and never a wrong value. */
function firstCollectors(
  { names, sample, notations }: Layout,
  grid: Grid,
  chosen: (ColumnKind | undefined)[],
  reading: Reading,
) {
  const surveys = names.map((_, column) => {
    const survey = new Survey('.')
    sample.forEach((cells, row) => survey.see(cells[column] ?? '', row, 1))
    return survey
  })
  const decimal = reading.decimal ?? shownDecimal(surveys) ?? '.'
  const needsSpelling = (column: number) =>
    chosen[column] ||
    notations?.has(names[column]) ||
    isStoredAsText(
      grid,
      sample.map((row) => row[column] ?? ''),
    )
  return surveys.map((survey, column): Collector =>
    !needsSpelling(column) && kindOf(survey) === 'number'
      ? new NumberCollector(shownDecimal([survey]) ?? decimal)
      : new CellCollector(),
  )
}

function straysOf(collector: CellCollector, values: Float64Array): Sightings {
  const strays = new Sightings()
  for (let row = 0; row < values.length; row++) {
    const text = Number.isNaN(values[row]) ? textOf(collector.cells[collector.codes[row]]) : ''
    if (!isMissingMark(text)) strays.add(text, row, 1)
  }
  return strays
}

/** Turns the rows of data into typed columns. */
export async function assemble(
  file: string,
  grid: Grid,
  layout: Layout,
  given: Reading,
  signal?: AbortSignal,
): Promise<Assembled> {
  const { names } = layout
  const notes = [...layout.notes]
  const chosen = chosenKinds(layout, given)
  const collectors = firstCollectors(layout, grid, chosen, given)
  const lines: number[] = []
  for await (const batch of bodyOf(file, grid, layout, notes, signal)) {
    collectors.forEach((collector, column) => collector.add(batch.rows, column, lines.length))
    for (let at = 0; at < batch.rows.length; at++) lines.push(batch.lines[at])
  }
  const rows = lines.length
  if (rows === 0) throw badFile(`${file} has no rows of data. Choose a file with rows.`)
  const locate = (row: number) => (grid.names ? `row ${row}` : `row ${row} (line ${lines[row]})`)

  async function collectAgain(needsCells: (survey: Survey, column: number) => unknown): Promise<number[]> {
    const again = [...collectors.keys()].filter((column) => {
      const collector = collectors[column]
      return collector instanceof NumberCollector && needsCells(collector.survey, column)
    })
    if (again.length === 0) return again
    for (const column of again) collectors[column] = new CellCollector()
    let row = 0
    for await (const batch of bodyOf(file, grid, layout, [], signal)) {
      for (const column of again) collectors[column].add(batch.rows, column, row)
      row += batch.rows.length
    }
    return again
  }

  const hinted = await collectAgain(hintsAtNotation)
  const notations = collectors.flatMap((collector, column) => {
    if (collector instanceof NumberCollector || (chosen[column] ?? 'number') !== 'number') return []
    const options = {
      fewest: chosen[column] ? 1 : 12,
      mostlyPlain: hinted.includes(column),
      asWritten: given.asWritten ?? false,
    }
    const found = layout.notations?.get(names[column]) ?? notationsOf(collector.cells, options)
    return applyNotations(names[column], collector, found, chosen[column] !== undefined, notes)
  })
  const surveys = collectors.map((collector) =>
    collector instanceof NumberCollector ? collector.survey : collector.survey(),
  )
  const kinds = collectors.map((collector, column) => {
    const holdsCodes =
      collector instanceof CellCollector &&
      !given.asWritten &&
      isStoredAsText(grid, collector.cells) &&
      areCodes(collector, rows)
    return chosen[column] ?? (holdsCodes ? 'category' : kindOf(surveys[column]))
  })
  const ofKind = (kind: ColumnKind) => surveys.filter((_, column) => kinds[column] === kind)
  const reading: Reading = {
    ...given,
    ...grid.reading,
    ...(grid.names ? {} : { header: layout.header !== null, skipRows: layout.skipRows }),
    headerRows: layout.headerRows > 1 ? layout.headerRows : given.headerRows,
    decimal: given.decimal ?? shownDecimal(ofKind('number')),
    dateOrder: given.dateOrder ?? shownDateOrder(ofKind('date')),
  }
  const decimals = surveys.map((survey, column) =>
    kinds[column] === 'number' ? decimalOf(names[column], survey, reading, locate) : '.',
  )

  await collectAgain(
    (survey, column) =>
      kinds[column] !== 'number' ||
      survey.dates > 0 ||
      (unsureNumber(survey) && decimals[column] !== survey.decimal),
  )

  const marks = new Set<string>()
  const valued: ReadColumn[] = []
  const categories: ReadCategory[] = []
  function build(place: number): Column {
    const [name, kind, survey, collector] = [names[place], kinds[place], surveys[place], collectors[place]]
    if (collector instanceof CellCollector && (kind === 'category' || kind === 'text')) {
      const { column, gaps } = levelColumn(name, collector, rows, chosen[place], notes)
      for (const mark of gaps) marks.add(mark)
      if (!chosen[place]) categories.push({ column, survey })
      return column
    }
    let values: Float64Array
    let strays: ReadColumn['strays']
    if (collector instanceof NumberCollector) {
      values = collector.take(rows)
      const first = [...survey.words.first, ...survey.infinite.first].sort((a, b) => a.row - b.row)
      strays = { count: survey.words.count + survey.infinite.count, first }
    } else {
      const order = kind === 'date' ? dateOrderOf(name, survey, reading, locate) : null
      const read = (cell: Cell) => {
        if (order) return readDate(textOf(cell))?.[order] ?? dateOfNumber(Number(textOf(cell)))
        if (typeof cell === 'number') return cell
        return survey.numbers === 0 ? Number(truthOf(cell.trim())) : readNumber(cell, decimals[place])
      }
      values = valuesFromCells(collector, rows, read)
      strays = straysOf(collector, values)
    }
    const column = { kind: kind === 'date' ? kind : ('number' as const), name, values }
    for (const mark of survey.marks) marks.add(mark)
    valued.push({ column, survey, strays })
    return column
  }

  const isVoid = (place: number) => {
    const { numbers, dates, words, infinite, marks } = surveys[place]
    return !layout.header?.[place] && numbers + dates + words.count + infinite.count + marks.size === 0
  }
  const places = [...names.keys()].filter((place) => !isVoid(place))
  const pause = createPause(signal)
  const columns: Column[] = []
  for (const place of places) {
    columns.push(build(place))
    await pause()
  }
  if (places.length < names.length)
    notes.push(`Dropped ${countOf(names.length - places.length, 'empty column')}.`)
  const unnamed = layout.header ? places.filter((place) => !layout.header?.[place]) : []
  if (unnamed.length > 0)
    notes.push(
      `Columns without a name are called by their place: ${quotedList(unnamed.map((place) => names[place]))}.`,
    )
  const unsaved = places
    .filter((place) => surveys[place].marks.has(unsavedFormula))
    .map((place) => names[place])
  if (marks.delete(unsavedFormula))
    notes.push(
      `The formulas in ${quotedList(unsaved)} have no saved results, so they are read as missing. Open the workbook in Excel or LibreOffice, save it, and import it again.`,
    )
  if (marks.size > 0) notes.push(`Read as missing: ${quotedList([...marks], 10)}.`)
  if (reading.decimal === ',' && !given.decimal) notes.push('Numbers are read with a decimal comma.')
  notes.push(...valueNotes(valued, locate), ...categoryNotes(categories, locate))
  const settled: Reading = Object.fromEntries(
    Object.entries(reading).filter(([, value]) => value !== undefined),
  )
  return {
    result: { table: { rows, columns }, reading: settled, notations, notes: [...grid.notes, ...notes] },
    places,
    lines,
  }
}
