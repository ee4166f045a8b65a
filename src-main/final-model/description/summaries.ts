import type { ColumnSummary } from '../../../src-shared/api/description.ts'
import { largestFirst, mean, quantileOfSorted } from '../../compute/statistics.ts'
import { tally } from '../../table/columns.ts'
import type { Dataset, Feature, Target } from '../../table/dataset.ts'

type Values = Pick<Feature, 'column' | 'levels' | 'values'> & Partial<Pick<Feature, 'datePart'>>

export const columnKindOf = ({ levels, datePart }: Omit<Values, 'values'>): ColumnSummary['kind'] =>
  levels ? 'category' : datePart === 'days' ? 'date' : 'number'

const targetColumns = ({ name, classes, values, sources = {}, extras = {}, parts }: Target): Values[] =>
  parts?.flatMap(targetColumns) ?? [
    { column: name, levels: classes, values },
    ...Object.entries(sources).map(([extra, source]) => ({ ...source, values: extras[extra] })),
  ]

function centreOf(values: Float64Array): ColumnSummary['numbers'][number] {
  const sorted = values.filter((value) => !Number.isNaN(value)).sort()
  if (sorted.length === 0) return null
  return { mean: mean(sorted), quartiles: [0.25, 0.5, 0.75].map((share) => quantileOfSorted(sorted, share)) }
}

/** `bySet` is one column in each set of rows, of which the first holds all the others. */
function summarise(bySet: Values[], isTarget: boolean): ColumnSummary {
  const [{ column: name, levels }] = bySet
  const tallies = bySet.map(({ values }) => tally(values))
  const common = { name, isTarget, kind: columnKindOf(bySet[0]), gaps: tallies.map(({ missing }) => missing) }
  if (!levels) return { ...common, numbers: bySet.map(({ values }) => centreOf(values)), levels: [] }
  const rowsOf = tallies.map(
    ({ values, counts }) => new Map(Array.from(values, (code, at) => [code, counts[at]])),
  )
  const codes = largestFirst(tallies[0].counts).map((at) => tallies[0].values[at])
  return {
    ...common,
    numbers: [],
    levels: codes.map((code) => ({ level: levels[code], rows: rowsOf.map((rows) => rows.get(code) ?? 0) })),
  }
}

/** The target's columns, and then those named in `kept`. */
export function summariseColumns(sets: Dataset[], kept: string[]): ColumnSummary[] {
  const targets = sets.map(({ target }) => targetColumns(target))
  const features = sets.map((set) =>
    set.features.filter(({ column, datePart }) => kept.includes(column) && (datePart ?? 'days') === 'days'),
  )
  return [targets, features].flatMap((bySet) =>
    bySet[0].map((_, at) =>
      summarise(
        bySet.map((columns) => columns[at]),
        bySet === targets,
      ),
    ),
  )
}
