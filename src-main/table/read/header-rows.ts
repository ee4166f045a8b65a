// A header of several rows: groups above the names, and units or a survey's questions below them.
import { areMostlyValues, cellsIn, isPresent, isValue } from './cells.ts'
import { filledCount, filledWidth, firstText, isBlank, textOf, type Cell, type Span } from './grid.ts'
import { median, type Line } from './header.ts'

const mostExtraRows = 3

function repeatedIn(cells: Cell[]): Set<string> {
  const uses = Map.groupBy(cells.map(textOf).filter(Boolean), (text) => text)
  return new Set([...uses].filter(([, same]) => same.length > 1).map(([text]) => text))
}

/** The upper row with each label over all of its columns. Text has no merged cells: there a label runs on to the next. */
function spread(upper: Line, lower: Cell[], merged: Span[]): string[] {
  const labels = Array.from({ length: Math.max(upper.cells.length, lower.length) }, (_, at) =>
    textOf(upper.cells[at]),
  )
  const spans = merged.filter(({ line }) => line === upper.line)
  for (const { first, last } of spans) labels.fill(labels[first], first, last + 1)
  if (spans.length > 0) return labels
  const repeated = repeatedIn(lower)
  // What follows the last of the repeated names, such as the outcome, is in no group.
  const end = repeated.size > 0 ? lower.findLastIndex((cell) => repeated.has(textOf(cell))) : Infinity
  const lastLabel = filledWidth(upper.cells) - 1
  for (let at = 1; at < labels.length; at++)
    if (!labels[at] && !isBlank(lower[at]) && (at <= end || at < lastLabel) && !isBlank(lower[at - 1]))
      labels[at] = labels[at - 1]
  return labels
}

/** Whether `upper` leaves columns to be told apart by `lower`: a label of it stands over several of their names. */
function groups(upper: Line, lower: Cell[], merged: Span[]): boolean {
  const labels = spread(upper, lower, merged)
  return labels.some(
    (label, at) =>
      label && label === labels[at - 1] && !isBlank(lower[at]) && textOf(lower[at]) !== textOf(lower[at - 1]),
  )
}

/** Each column's labels from the top down, as in "Before weight". */
function joinedNames(rows: Line[], merged: Span[]): Cell[] {
  const lowest = rows[rows.length - 1].cells
  if (rows.length === 1) return lowest
  const levels = [...rows.slice(0, -1).map((row) => spread(row, lowest, merged)), lowest.map(textOf)]
  return levels[0].map((_, at) => [...new Set(levels.map((level) => level[at]))].filter(Boolean).join(' '))
}

/** A row above the names is a title, unless they repeat or have gaps without it. */
export function isGroupRow(upper: Line, names: Line, merged: Span[]): boolean {
  if (
    upper.line + 1 !== names.line ||
    firstText(upper.cells).endsWith(':') ||
    !groups(upper, names.cells, merged)
  )
    return false
  const labels = upper.cells.filter((cell, at) => !isBlank(cell) && !isBlank(names.cells[at])).length
  const namesAGap = upper.cells.some((cell, at) => !isBlank(cell) && isBlank(names.cells[at]))
  const isMerged = merged.some(({ line, first }) => line === upper.line && first > 0)
  return (labels > 1 || isMerged) && (namesAGap || repeatedIn(names.cells).size > 0)
}

/** A row of names under the header's groups. Where its names are numbers, such as years, they repeat by group. */
function isSubheader(header: Line, { cells }: Line, below: Cell[][], merged: Span[]): boolean {
  if (!groups(header, cells, merged)) return false
  const aboveValues = cells.filter((_, column) => areMostlyValues(cellsIn(below, column)))
  const values = cells.filter(isValue)
  if (values.length === 0)
    return (
      aboveValues.length > 0 &&
      (aboveValues.some(isPresent) || filledCount(header.cells) < filledCount(cells))
    )
  const repeated = repeatedIn(values)
  return (
    repeated.size > 1 &&
    values.every((cell) => repeated.has(textOf(cell))) &&
    filledCount(header.cells) < cells.length - 1
  )
}

/**
 * A row under the header with words, or nothing at all, above every column of numbers or dates. In a table of
 * categories alone, it has long texts above their short names.
 */
function isLabelRow(cells: Cell[], below: Cell[][]): boolean {
  if (below.length < 2 || cells.some(isValue)) return false
  const columns = cells.map((_, column) => cellsIn(below, column))
  if (cells.some((cell, column) => columns[column].includes(cell))) return false
  const aboveValues = cells.filter((_, column) => areMostlyValues(columns[column]))
  const units = aboveValues.filter(isPresent).length
  if (aboveValues.length > 0)
    return units >= Math.min(2, cells.length) || units === cells.filter(isPresent).length
  const lengthOf = (cell: Cell) => textOf(cell).length
  const isQuestion = (cell: Cell, column: number) =>
    new Set(columns[column]).size < columns[column].length / 3 &&
    lengthOf(cell) > 1.5 * median(columns[column].map(lengthOf))
  return cells.filter(isQuestion).length >= Math.max(2, cells.length / 2)
}

export interface HeaderRows {
  names: Cell[]
  /** The rows that the names are made of. */
  named: Line[]
  /** The rows under those, which hold no data. */
  labels: Line[]
}

/** Takes the header off the top of `lines`. It has `count` rows, if that is given, and else at least `fewest`. */
export function takeHeader(
  lines: Line[],
  merged: Span[],
  { count, fewest, findsLabels }: { count?: number; fewest: number; findsLabels: boolean },
): HeaderRows {
  const [named, labels] = [lines.splice(0, 1), [] as Line[]]
  for (let taken = 1; lines.length > 0 && taken < (count ?? 1 + mostExtraRows); taken++) {
    const [above, next, below] = [named[named.length - 1], lines[0], lines.slice(1).map(({ cells }) => cells)]
    const isGiven = taken < (count ?? fewest)
    const joins = isGiven ? groups(above, next.cells, merged) : isSubheader(above, next, below, merged)
    const mayBeLabels = findsLabels && (labels.length === 0 || next.cells.some(isPresent))
    if (joins && labels.length === 0) named.push(next)
    else if (isGiven || (mayBeLabels && isLabelRow(next.cells, below))) labels.push(next)
    else break
    lines.shift()
  }
  return { names: joinedNames(named, merged), named, labels }
}
