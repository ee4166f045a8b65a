import { z } from 'zod'
import { sharedFloat32, sharedUint8 } from '../../compute/shared-arrays.ts'
import { quantileOfSorted, range, sum } from '../../compute/statistics.ts'
import type { Inputs } from '../../networks/types.ts'
import type { Table } from '../../table/table.ts'
import { cellAt, columnsNamed, type Cell } from '../cells.ts'
import type { ColumnFeature, Replacements } from '../masks/columns.ts'

const columnEncodingSchema = z.object({
  name: z.string(),
  /** A number is given as its progress from each knot to the next; null for a category. */
  knots: z.array(z.number()).nullable(),
  /** A category has an input for each of these. */
  levels: z.array(z.string()),
  /** The distinct cells that mask it. */
  replacements: z.array(z.union([z.number(), z.string()]).nullable()),
})
type ColumnEncoding = z.infer<typeof columnEncodingSchema>

export const tableEncodingSchema = z.object({
  kind: z.literal('table'),
  features: z.array(z.array(columnEncodingSchema)),
})
export type TableEncoding = z.infer<typeof tableEncodingSchema>

const mostLevels = 32

export function learnTableEncoding(
  table: Table,
  rows: readonly number[],
  features: ColumnFeature[],
  replacements: Replacements,
): TableEncoding {
  // Bands let a small network follow a tree model's steps. A wide table has too many inputs already.
  const bands = Math.max(1, Math.min(8, Math.floor(256 / replacements.flat().length)))
  return {
    kind: 'table',
    features: features.map(({ columns }, feature) =>
      columnsNamed(table, columns).map((column, place) => {
        const present = rows.map((row) => cellAt(column, row)).filter((cell) => cell !== null)
        const isNumber = 'values' in column
        return {
          name: column.name,
          knots: isNumber ? knotsOf(present as number[], bands) : null,
          levels: isNumber ? [] : commonLevels(present as string[]),
          replacements: [...new Set(replacements[feature][place])],
        }
      }),
    ),
  }
}

/** Quantiles. Where many rows share a value, those of the distinct values fill in, so that a rare tail is still seen. */
function knotsOf(values: number[], bands: number): number[] {
  if (values.length === 0) return []
  const quantiles = (sorted: Float64Array) => range(bands + 1).map((k) => quantileOfSorted(sorted, k / bands))
  const knots = new Set(quantiles(Float64Array.from(values).sort()))
  const distinct = Float64Array.from(new Set(values)).sort()
  if (distinct.length <= bands + 1) return [...distinct]
  if (knots.size <= bands / 2) for (const knot of quantiles(distinct)) knots.add(knot)
  return [...knots].sort((a, b) => a - b)
}

const commonLevels = (cells: string[]): string[] =>
  [...Map.groupBy(cells, (cell) => cell)]
    .sort((a, b) => b[1].length - a[1].length)
    .slice(0, mostLevels)
    .map(([level]) => level)

/** The last input of each column marks a gap. */
const widthOf = ({ knots, levels }: ColumnEncoding) =>
  (knots ? Math.max(knots.length - 1, 0) : levels.length) + 1

export function encodeTable({ features }: TableEncoding, table: Table, rows: readonly number[]): Inputs {
  const encodings = features.flat()
  const columns = columnsNamed(
    table,
    encodings.map(({ name }) => name),
  )
  const featureOf = features.flatMap((members, feature) => members.map(() => feature))
  const width = sum(encodings.map(widthOf))
  const values = sharedFloat32(rows.length * width)
  const support = sharedUint8(rows.length * features.length)
  let offset = 0
  encodings.forEach((encoding, index) => {
    rows.forEach((row, place) => {
      const cell = cellAt(columns[index], row)
      writeCell(encoding, cell, values, place * width + offset)
      if (encoding.replacements.some((replacement) => replacement !== cell))
        support[place * features.length + featureOf[index]] = 1
    })
    offset += widthOf(encoding)
  })
  return { rows: rows.length, values, support }
}

function writeCell(encoding: ColumnEncoding, cell: Cell, into: Float32Array, at: number): void {
  const { knots, levels } = encoding
  if (cell === null) into[at + widthOf(encoding) - 1] = 1
  else if (knots) {
    for (let band = 0; band + 1 < knots.length; band++) {
      const progress = (Number(cell) - knots[band]) / (knots[band + 1] - knots[band])
      into[at + band] = 2 * Math.min(1, Math.max(0, progress)) - 1
    }
  } else if (levels.includes(String(cell))) into[at + levels.indexOf(String(cell))] = 1
}
