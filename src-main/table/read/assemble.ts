import { countOf } from '../../../src-shared/format.ts'
import type { Message } from '../../../src-shared/message.ts'
import type { ColumnKind, ColumnNotation, Reading } from '../../../src-shared/reading.ts'
import { createPause } from '../../compute/pause.ts'
import type { Column, Table } from '../table.ts'
import { quotedList } from '../wording.ts'
import { collectColumns } from './collect.ts'
import { CellCollector, NumberCollector } from './collectors.ts'
import { categoryNotes, valueNotes, type ReadCategory, type ReadColumn } from './column-notes.ts'
import { dateOrderOf, decimalOf, shownDateOrder, shownDecimal, unsureNumber } from './conventions.ts'
import { dateOfNumber, readDate } from './dates.ts'
import { textOf, type Cell, type Grid } from './grid.ts'
import type { Layout } from './layout.ts'
import { isMissingMark, truthOf, unsavedFormula } from './marks.ts'
import { readNumber } from './numbers.ts'
import { Sightings } from './survey.ts'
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
  const { chosen, collectors, collectAgain, surveys, kinds, notations, lines, notes } = await collectColumns(
    file,
    grid,
    layout,
    given,
    signal,
  )
  const rows = lines.length
  const locate = (row: number) => (grid.names ? `row ${row}` : `row ${row} (line ${lines[row]})`)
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
