import { createRandom, deriveSeed, shuffle } from '../compute/random.ts'
import type { Run } from '../compute/run.ts'
import { range } from '../compute/statistics.ts'
import { defineTask } from '../compute/worker-task.ts'
import type { Dataset } from '../table/dataset.ts'
import { rowLosses } from '../targets/kinds.ts'
import { columnsFor, predictColumns } from './fitted-model.ts'
import { replacingPredictor } from './scores.ts'
import type { StoredModel } from './stored-model.ts'
import type { FittedModel, Subset } from './learner.ts'

const riseFrom = (before: Float64Array, after: Float64Array) => after.map((error, row) => error - before[row])

/** The dataset with one variable's rows shuffled, all its features alike. */
function withShuffled(data: Dataset, variable: number, seed: number): Dataset {
  const { name, features } = data.variables[variable]
  const order = shuffle(range(data.rows), createRandom(deriveSeed(seed, 'permutation', name)))
  const shuffled = data.features.slice()
  for (const index of features) {
    const { values } = data.features[index]
    shuffled[index] = { ...data.features[index], values: values.map((_, row) => values[order[row]]) }
  }
  return { ...data, features: shuffled }
}

export const permutationTask = defineTask(
  'learners.permute',
  (
    { stored, data }: { stored: StoredModel; data: Dataset },
    { variables, seed }: { variables: Subset; seed: number },
  ) => {
    const { parameters } = stored
    const original = columnsFor(stored, data)
    const predict =
      parameters.kind === 'trees' || parameters.kind === 'linear'
        ? replacingPredictor(parameters, original, data.rows)
        : (columns: Float64Array[]) => predictColumns(stored, columns, data.rows).values
    const before = rowLosses(data, predict(original))
    return variables.map((variable) =>
      riseFrom(before, rowLosses(data, predict(columnsFor(stored, withShuffled(data, variable, seed))))),
    )
  },
)

/** For each variable, how much each row's loss rises when that variable is shuffled. */
export async function permutationLosses(
  fitted: FittedModel,
  data: Dataset,
  variables: Subset,
  seed: number,
  run: Run,
): Promise<Float64Array[]> {
  if (fitted.stored) {
    const context = { stored: fitted.stored, data }
    const size = Math.ceil(variables.length / run.pool.size)
    const parts = range(run.pool.size).map((part) => variables.slice(part * size, (part + 1) * size))
    const losses = parts.map((part) =>
      run.pool.run(permutationTask, context, { variables: part, seed }, run.signal),
    )
    return (await Promise.all(losses)).flat()
  }
  const lossesOn = async (rows: Dataset) => rowLosses(data, await fitted.predictDataset(rows, run))
  const before = await lossesOn(data)
  const losses: Float64Array[] = []
  for (const variable of variables)
    losses.push(riseFrom(before, await lossesOn(withShuffled(data, variable, seed))))
  return losses
}
