import { badFile, badSetup } from '../../../src-shared/errors.ts'
import { countOf } from '../../../src-shared/format.ts'
import { message, remedy, type Message } from '../../../src-shared/message.ts'
import type { ColumnKind, Reading } from '../../../src-shared/reading.ts'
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
import { isMissingMark, truthOf } from './marks.ts'
import { readNumber } from './numbers.ts'
import { Sightings, Survey } from './survey.ts'
import { levelColumn, valuesFromCells } from './typed-columns.ts'

export interface ReadResult {
  table: Table
  /** As it was settled. Reading the file again with it gives the same table. */
  reading: Reading
  notes: Message[]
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

/** A guess from the first rows. A wrong one costs a second pass over the file, and never a wrong value. */
function firstCollectors({ names, sample }: Layout, chosen: (ColumnKind | undefined)[], reading: Reading) {
  const surveys = names.map((_, column) => {
    const survey = new Survey('.')
    sample.forEach((cells, row) => survey.see(cells[column] ?? '', row, 1))
    return survey
  })
  const decimal = reading.decimal ?? shownDecimal(surveys) ?? '.'
  return surveys.map((survey, column): Collector =>
    !chosen[column] && kindOf(survey) === 'number'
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

/** Turns the rows of data into typed columns. `places` says where in a row each one's cell is. */
export async function assemble(
  file: string,
  grid: Grid,
  layout: Layout,
  given: Reading,
  signal?: AbortSignal,
): Promise<{ result: ReadResult; places: number[] }> {
  const { names } = layout
  const notes = [...layout.notes]
  const chosen = chosenKinds(layout, given)
  const collectors = firstCollectors(layout, chosen, given)
  const lines: number[] = []
  for await (const batch of bodyOf(file, grid, layout, notes, signal)) {
    collectors.forEach((collector, column) => collector.add(batch.rows, column, lines.length))
    for (let at = 0; at < batch.rows.length; at++) lines.push(batch.lines[at])
  }
  const rows = lines.length
  if (rows === 0) throw badFile(`${file} has no rows of data. Choose a file with rows.`)
  const locate = (row: number) => (grid.names ? `row ${row}` : `row ${row} (line ${lines[row]})`)

  collectors.forEach((collector, column) => {
    if (collector instanceof NumberCollector || (chosen[column] ?? 'number') !== 'number') return
    // A few values with a unit, such as "36 months" and "60 months", serve as well as categories.
    const unit = collector.removeUnit(chosen[column] ? 1 : 12)
    if (unit) notes.push(`${quoted(names[column])} is read as numbers, without the unit ${quoted(unit)}.`)
  })
  const surveys = collectors.map((collector) =>
    collector instanceof NumberCollector ? collector.survey : collector.survey('.'),
  )
  const kinds = surveys.map((survey, column) => chosen[column] ?? kindOf(survey))
  const ofKind = (kind: ColumnKind) => surveys.filter((_, column) => kinds[column] === kind)
  const reading: Reading = {
    ...given,
    ...grid.reading,
    ...(grid.names ? {} : { header: layout.header !== null, skipRows: layout.skipRows }),
    decimal: given.decimal ?? shownDecimal(ofKind('number')),
    dateOrder: given.dateOrder ?? shownDateOrder(ofKind('date')),
  }
  const decimals = surveys.map((survey, column) =>
    kinds[column] === 'number' ? decimalOf(names[column], survey, reading, locate) : '.',
  )

  const misread = [...names.keys()].filter((column) => {
    const survey = surveys[column]
    const wrongMark = unsureNumber(survey) && decimals[column] !== survey.decimal
    return (
      collectors[column] instanceof NumberCollector &&
      (kinds[column] !== 'number' || wrongMark || survey.dates > 0)
    )
  })
  if (misread.length > 0) {
    for (const column of misread) collectors[column] = new CellCollector()
    let row = 0
    for await (const batch of bodyOf(file, grid, layout, [], signal)) {
      for (const column of misread) collectors[column].add(batch.rows, column, row)
      row += batch.rows.length
    }
  }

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
  if (marks.size > 0) notes.push(`Read as missing: ${quotedList([...marks], 10)}.`)
  if (reading.decimal === ',' && !given.decimal) notes.push('Numbers are read with a decimal comma.')
  notes.push(...valueNotes(valued, locate), ...categoryNotes(categories, locate))
  const settled: Reading = Object.fromEntries(
    Object.entries(reading).filter(([, value]) => value !== undefined),
  )
  return { result: { table: { rows, columns }, reading: settled, notes: [...grid.notes, ...notes] }, places }
}
