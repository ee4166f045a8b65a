import type { MaskName } from '../../../src-shared/api/cxplain.ts'
import { fingerprint } from '../../compute/fingerprint.ts'
import { createRandom, deriveSeed, shuffle } from '../../compute/random.ts'
import { sharedFloat64, sharedInt32 } from '../../compute/shared-arrays.ts'
import { indexOfLargest, sum } from '../../compute/statistics.ts'
import { cellsOf } from '../../table/columns.ts'
import type { Column, Table } from '../../table/table.ts'
import { cellAt, columnsNamed, isGap, type Cell } from '../cells.ts'
import { createScratch } from '../scratch.ts'
import type { Masker } from './masker.ts'
import { atEvenRanks, type Population } from './population.ts'

/** A column, or a named group of columns that are masked together. */
export interface ColumnFeature {
  name: string
  columns: string[]
}

/** For each feature, each of its columns and each draw: the cell that stands in for the row's own. */
export type Replacements = Cell[][][]

/** Wide tables get fewer, so that a row takes about 800 calls or, past 200 features, four for each. */
export const drawsFor = (features: number): number => Math.max(4, Math.min(16, Math.floor(800 / features)))

/** A gap is never a replacement, since not every model can take it. */
export function learnReplacements(
  population: Population,
  features: ColumnFeature[],
  mask: MaskName,
): Replacements {
  return features.map(({ name, columns: names }) => {
    const columns = columnsNamed(population.table, names)
    if (mask !== 'sample') return columns.map((column) => [fixedReplacement(column, population, mask)])
    const random = createRandom(deriveSeed(population.seed, 'donors', name))
    const donors = shuffle(spreadDonors(columns, population, drawsFor(features.length)), random)
    return columns.map((column) => donors.map((row) => cellAt(column, row)))
  })
}

/** A category has no zero or mean, so it takes its commonest value; a date's zero would be 1970, so it takes its mean. */
function fixedReplacement(column: Column, { rows, weightOf }: Population, mask: MaskName): Cell {
  if (mask === 'zero' && column.kind === 'number') return 0
  const cells = cellsOf(column)
  const present = rows.filter((row) => !isGap(column, row))
  if (present.length === 0) return null
  if ('values' in column) {
    if (present.every((row) => cells[row] === cells[present[0]])) return cells[present[0]]
    return sum(present.map((row) => weightOf(row) * cells[row])) / sum(present.map(weightOf))
  }
  const counts = new Float64Array(column.levels.length)
  for (const row of present) counts[cells[row]] += weightOf(row)
  return column.levels[indexOfLargest(counts)]
}

/** Rows at evenly spaced ranks, which stand for a column's distribution far better than as many random ones. */
function spreadDonors(columns: Column[], { rows, weightOf }: Population, count: number): number[] {
  const complete = rows.filter((row) => columns.every((column) => !isGap(column, row)))
  const cells = columns.map(cellsOf)
  const ordered = (complete.length > 0 ? complete : [...rows]).sort((a, b) => {
    const differing = cells.find((values) => values[a] !== values[b])
    return differing ? differing[a] - differing[b] : 0
  })
  return atEvenRanks(ordered, count, weightOf)
}

export function columnMasker(table: Table, features: ColumnFeature[], replacements: Replacements): Masker {
  const parts = features.map(({ columns }, feature) =>
    columnsNamed(table, columns).map((column, place) =>
      withReplacements(column, replacements[feature][place]),
    ),
  )
  return {
    fingerprint: fingerprint(features, replacements),
    draws: replacements[0][0].length,
    valuesPerRow: parts.flat().length,
    featureCount: () => features.length,
    changes: (row, feature, draw) =>
      parts[feature].some(({ cells, standIns }) => cells[row] !== standIns[draw]),
    build(variants) {
      const rows = Int32Array.from(variants, ({ row }) => row)
      const built = parts.map((members) => members.map(({ take }) => take(rows)))
      variants.forEach(({ masked, draw }, place) => {
        for (const feature of masked)
          built[feature].forEach((column, member) => {
            cellsOf(column)[place] = parts[feature][member].standIns[draw]
          })
      })
      return built.flat()
    },
  }
}

/** The replacements as the column holds its cells, and a way to copy its rows. Another file may lack a level that stands in. */
function withReplacements(column: Column, replacements: Cell[]) {
  const cells = cellsOf(column)
  function copy<Values extends Float64Array | Int32Array>(rows: Int32Array, into: Values): Values {
    for (let i = 0; i < rows.length; i++) into[i] = cells[rows[i]]
    return into
  }
  if ('values' in column) {
    const scratch = createScratch(sharedFloat64)
    const take = (rows: Int32Array): Column => ({ ...column, values: copy(rows, scratch(rows.length)) })
    return { cells, take, standIns: replacements.map((cell) => Number(cell ?? NaN)) }
  }
  const scratch = createScratch(sharedInt32)
  const levels = [...new Set([...column.levels, ...replacements.filter((cell) => cell !== null).map(String)])]
  const take = (rows: Int32Array): Column => ({ ...column, levels, codes: copy(rows, scratch(rows.length)) })
  return {
    cells,
    take,
    standIns: replacements.map((cell) => (cell === null ? -1 : levels.indexOf(String(cell)))),
  }
}
