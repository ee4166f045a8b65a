import { badFile, badSetup } from '../../../src-shared/errors.ts'
import { message, remedy, type Message } from '../../../src-shared/message.ts'
import type { ColumnKind, ColumnNotation, Notation, Reading } from '../../../src-shared/reading.ts'
import { quoted, suggestion } from '../wording.ts'
import { bodyOf } from './body.ts'
import { CellCollector, NumberCollector } from './collectors.ts'
import { kindOf, shownDecimal } from './conventions.ts'
import { textOf, type Cell, type Grid } from './grid.ts'
import type { Layout } from './layout.ts'
import { hintsAtNotation, inPlainNotation, notationNotes, notationsOf } from './notations.ts'
import { readNumber } from './numbers.ts'
import { surveysOf, type Survey } from './survey.ts'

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
  const surveys = surveysOf({ names, sample })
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

/** Gathers each column's cells and settles its kind. `collectAgain` fetches the spelling of more of its numbers. */
export async function collectColumns(
  file: string,
  grid: Grid,
  layout: Layout,
  given: Reading,
  signal?: AbortSignal,
) {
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
  return { chosen, collectors, collectAgain, surveys, kinds, notations, lines, notes }
}
