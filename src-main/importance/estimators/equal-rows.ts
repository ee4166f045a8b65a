// The `groups` estimator: the conditional mean of the target among rows that are equal on S.
import { badSetup } from '../../../src-shared/errors.ts'
import { formatPercent } from '../../../src-shared/format.ts'
import { remembered } from '../../compute/remembered.ts'
import { defineTask } from '../../compute/worker-task.ts'
import type { Subset } from '../../learners/learner.ts'
import { distinctCodes } from '../../table/bands.ts'
import { sumByBlock } from '../../evaluation/blocks.ts'
import type { Estimator, Problem } from '../estimator.ts'
import {
  caveatsOf,
  inSampleShortfalls,
  pooledErrors,
  sampleOf,
  sharedPrefix,
  targetColumns,
  type Sample,
} from './model-free.ts'

type Cells = ReturnType<typeof distinctCodes>

const oneCell = (rows: number): Cells => ({ codes: new Int32Array(rows), count: 1 })

function refine(cells: Cells, by: Cells): Cells {
  const pairs = new Float64Array(cells.codes.length)
  for (let row = 0; row < pairs.length; row++) pairs[row] = cells.codes[row] * by.count + by.codes[row]
  return distinctCodes(pairs)
}

const prepare = remembered(({ data, variables }: Sample) => ({
  targets: targetColumns(data),
  cellsOf: variables.map((features) => features.map(({ values }) => distinctCodes(values)).reduce(refine)),
}))

function mapCells<Output>(sample: Sample, subsets: Subset[], use: (cells: Cells) => Output): Output[] {
  const { cellsOf } = prepare(sample)
  const byDepth = [oneCell(sample.data.rows)]
  return subsets.map((subset, index) => {
    for (let depth = sharedPrefix(subset, subsets[index - 1] ?? []); depth < subset.length; depth++)
      byDepth[depth + 1] = refine(byDepth[depth], cellsOf[subset[depth]])
    return use(byDepth[subset.length])
  })
}

function errorsWithin(sample: Sample, { codes, count }: Cells): Float64Array {
  const { rows, weights } = sample.data
  const errors = new Float64Array(rows)
  const mass = new Float64Array(count)
  for (let row = 0; row < rows; row++) mass[codes[row]] += weights?.[row] ?? 1
  for (const target of prepare(sample).targets) {
    const sums = new Float64Array(count)
    for (let row = 0; row < rows; row++) sums[codes[row]] += (weights?.[row] ?? 1) * target[row]
    for (let row = 0; row < rows; row++)
      errors[row] += (target[row] - sums[codes[row]] / (mass[codes[row]] || 1)) ** 2
  }
  return sumByBlock(sample.blocks, errors, weights)
}

export const equalRowErrors = defineTask('importance.equalRowErrors', (sample: Sample, subsets: Subset[]) =>
  mapCells(sample, subsets, (cells) => errorsWithin(sample, cells)),
)

export const countCells = defineTask('importance.countCells', (sample: Sample, subsets: Subset[]) =>
  mapCells(sample, subsets, ({ count }) => count),
)

/** Repeats within one group, such as a customer's visits, are no evidence about other groups. */
function shareOfUniqueRows({ data }: Sample, cells: Cells): number {
  const firstUnit = new Map<number, number>()
  const repeated = new Set<number>()
  cells.codes.forEach((cell, row) => {
    const unit = data.groups?.[row] ?? row
    if (!firstUnit.has(cell)) firstUnit.set(cell, unit)
    else if (firstUnit.get(cell) !== unit) repeated.add(cell)
  })
  return cells.codes.filter((cell) => !repeated.has(cell)).length / data.rows
}

export function equalRowsEstimator(problem: Problem): Estimator {
  const { data } = problem
  const sample = sampleOf(data)
  let cells = oneCell(data.rows)
  for (const { values } of data.features)
    if (cells.count < data.rows) cells = refine(cells, distinctCodes(values))
  const unique = shareOfUniqueRows(sample, cells)
  if (unique > 0.5) {
    throw badSetup(
      `The groups estimator compares rows with equal values, but ${formatPercent(unique)} of the rows are unique${data.groups ? ' to their group' : ''}, so it would call the target fully explained and every column idle: use the learner estimator.`,
    )
  }
  const source = pooledErrors(equalRowErrors, sample)
  return {
    ...problem,
    ...source,
    folds: null,
    caveats: caveatsOf(data, cells.count, { code: 'thin-cells', count: data.rows / cells.count }),
    inflation: 1,
    weightShares: sample.blocks.weightShares,
    blindSpot: 0,
    cost: () => 0.05 + data.rows * 5e-5,
    shortfalls: (subsets, run) => inSampleShortfalls(source, countCells, sample, subsets, run),
  }
}
