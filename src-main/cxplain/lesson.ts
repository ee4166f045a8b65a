import { fingerprint } from '../compute/fingerprint.ts'
import { createRandom, deriveSeed, randomIndex } from '../compute/random.ts'
import type { Run } from '../compute/run.ts'
import { range } from '../compute/statistics.ts'
import { takeTableRows } from '../table/columns.ts'
import type { Table } from '../table/table.ts'
import { columnsNamed } from './cells.ts'
import type { Subject } from './subjects.ts'
import { measureEffects, omegaOf, type Ablation } from './targets.ts'

/** What an explainer learns from. */
export interface Lesson {
  table: Table
  examples: { row: number; omega: Float64Array; weight: number }[]
}

const borrowedShare = 0.5

/**
 * Fills a lesson up to `size` with its own rows, each with some features borrowed from other rows. The model can be
 * asked about any row, so targets that need no label are not limited to a small table's.
 */
export async function withMixedRows(
  lesson: Lesson,
  size: number,
  { subject, ablation, seed }: { subject: Subject; ablation: Ablation; seed: number },
  run: Run,
): Promise<Lesson> {
  const { examples } = lesson
  const { featureColumns } = subject
  if (ablation.labels || !featureColumns || size <= examples.length) return lesson
  const random = createRandom(deriveSeed(seed, 'mixed rows'))
  const origins = range(size).map((place) => examples[place % examples.length])
  const sources = featureColumns.map(() =>
    Int32Array.from(origins, ({ row }, place) =>
      place >= examples.length && random() < borrowedShare
        ? examples[randomIndex(random, examples.length)].row
        : row,
    ),
  )
  const columns = featureColumns.flatMap(
    (names, feature) =>
      takeTableRows({ ...lesson.table, columns: columnsNamed(lesson.table, names) }, sources[feature])
        .columns,
  )
  const table = { rows: size, columns }
  const mixed = {
    ...ablation,
    table,
    tableKey: fingerprint(ablation.tableKey, ...sources),
    masker: subject.maskerFor(table),
  }
  const effects = await measureEffects(mixed, range(size).slice(examples.length), run)
  const omegas = [
    ...examples.map(({ omega }) => omega),
    ...effects.map((found) => found && omegaOf(found.delta)),
  ]
  return {
    table,
    examples: omegas.flatMap((omega, row) => (omega ? [{ row, omega, weight: origins[row].weight }] : [])),
  }
}
