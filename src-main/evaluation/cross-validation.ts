import { z } from 'zod'
import { remembered } from '../compute/remembered.ts'
import type { Run } from '../compute/run.ts'
import { range } from '../compute/statistics.ts'
import { crossFit } from '../learners/cross-fit.ts'
import type { Learner } from '../learners/learner.ts'
import { outputsOf, type Dataset } from '../table/dataset.ts'
import type { Fold } from '../table/splits.ts'

/** A learner, and the folds in which it is refitted. Each repeat shuffles the rows anew. */
export interface CrossValidation {
  data: Dataset
  learner: Learner
  repeats: { folds: readonly Fold[]; seed: number }[]
}

const names = z.array(z.string())

/** The same columns in every fold, or `byFold[repeat][fold]`: those that each fold chose without its test rows. */
export const columnSetSchema = z.union([names, z.object({ byFold: z.array(z.array(names)) })])
export type ColumnSet = z.infer<typeof columnSetSchema>

export const namesOf = ({ variables }: Dataset): string[] => variables.map(({ name }) => name)

/** The variables with these names, in the dataset's order. */
export function variablesNamed({ variables }: Dataset, columns: readonly string[]): number[] {
  const wanted = new Set(columns)
  return range(variables.length).filter((variable) => wanted.has(variables[variable].name))
}

/** The same array each time, because workers keep their bins by it. */
const alone = remembered((fold: Fold) => [fold])

/**
 * For each set, the out-of-fold predictions of every row, one repeat after another. A plain list of columns is scored in
 * the first repeat alone, but the guess without any is the yardstick of all.
 */
export async function crossValidate(
  { data, learner, repeats }: CrossValidation,
  sets: readonly ColumnSet[],
  run: Run,
  stage?: string,
): Promise<Float64Array[]> {
  const outputs = outputsOf(data.target)
  const repeatsOf = (set: ColumnSet) =>
    'byFold' in set ? set.byFold.length : set.length > 0 ? 1 : repeats.length
  const all = sets.map((set) => new Float64Array(repeatsOf(set) * data.rows * outputs).fill(NaN))
  let [done, total] = [0, 0]

  /** Sets for which `columnsOf` gives null take no part in these folds. */
  function refit(repeat: number, folds: readonly Fold[], columnsOf: (set: ColumnSet) => string[] | null) {
    const wanted = sets.flatMap((set, index) => {
      const columns = repeat < repeatsOf(set) && columnsOf(set)
      return columns ? { into: all[index], subset: variablesNamed(data, columns) } : []
    })
    total += wanted.length
    const request = { data, folds, seed: repeats[repeat].seed, subsets: wanted.map(({ subset }) => subset) }
    return crossFit(learner, request, run, (place, predictions) => {
      for (const { test } of folds)
        for (const row of test)
          for (let at = row * outputs; at < (row + 1) * outputs; at++)
            wanted[place].into[repeat * predictions.length + at] = predictions[at]
      if (stage) run.progress({ stage, done: ++done, total })
    })
  }

  const refits = repeats.flatMap(({ folds }, repeat) => [
    refit(repeat, folds, (set) => ('byFold' in set ? null : set)),
    ...folds.map((fold, place) =>
      refit(repeat, alone(fold), (set) => ('byFold' in set ? set.byFold[repeat][place] : null)),
    ),
  ])
  if (stage && done < total) run.progress({ stage, done, total })
  await Promise.all(refits)
  return all
}
