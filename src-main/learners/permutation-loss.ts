import { createRandom, deriveSeed, shuffle } from '../compute/random.ts'
import type { Run } from '../compute/run.ts'
import { range } from '../compute/statistics.ts'
import { defineTask } from '../compute/worker-task.ts'
import type { Dataset, Feature } from '../table/dataset.ts'
import { rowLosses } from '../targets/kinds.ts'
import { sideBySide } from '../targets/parts.ts'
import { blended } from './auto/weights.ts'
import { columnsFor, predictColumns } from './fitted-model.ts'
import { replacingPredictor, type Replaced } from './scores.ts'
import type { ModelParameters, StoredModel } from './stored-model.ts'
import type { FittedModel, Subset } from './learner.ts'

const riseFrom = (before: Float64Array, after: Float64Array) => after.map((error, row) => error - before[row])

/** One variable's features, by their place in the dataset, with their rows shuffled alike. */
function shuffledFeatures(data: Dataset, variable: number, seed: number): Map<number, Feature> {
  const { name, features } = data.variables[variable]
  const order = shuffle(range(data.rows), createRandom(deriveSeed(seed, 'permutation', name)))
  return new Map(
    features.map((index) => {
      const { values } = data.features[index]
      return [index, { ...data.features[index], values: values.map((_, row) => values[order[row]]) }]
    }),
  )
}

function withShuffled(data: Dataset, variable: number, seed: number): Dataset {
  const shuffled = shuffledFeatures(data, variable, seed)
  return { ...data, features: data.features.map((feature, index) => shuffled.get(index) ?? feature) }
}

/** As `replacingPredictor`, for any model. */
function replacing(
  parameters: ModelParameters,
  original: Float64Array[],
  rows: number,
): (replaced: Replaced) => Float64Array {
  if (parameters.kind === 'trees' || parameters.kind === 'linear')
    return replacingPredictor(parameters, original, rows)
  if (parameters.kind === 'several') {
    const each = parameters.parts.map((part) => replacing(part, original, rows))
    return (replaced) =>
      sideBySide(
        each.map((predict) => predict(replaced)),
        rows,
      )
  }
  if (parameters.kind === 'blend') {
    const each = parameters.members.map((member) => replacing(member.parameters, original, rows))
    const weights = parameters.members.map(({ weight }) => weight)
    return (replaced) =>
      blended(
        each.map((predict) => predict(replaced)),
        weights,
      )
  }
  return (replaced) =>
    predictColumns(
      { parameters },
      original.map((column, place) => replaced.get(place) ?? column),
      rows,
    ).values
}

export const permutationTask = defineTask(
  'learners.permute',
  (
    { stored, data }: { stored: StoredModel; data: Dataset },
    { variables, seed }: { variables: Subset; seed: number },
  ) => {
    const placeOf = new Map(stored.features.map(({ name }, place) => [name, place]))
    const predict = replacing(stored.parameters, columnsFor(stored, data), data.rows)
    const before = rowLosses(data, predict(new Map()))
    return variables.map((variable) => {
      const replaced = [...shuffledFeatures(data, variable, seed).values()]
        .filter(({ name }) => placeOf.has(name))
        .map(({ name, values }) => [placeOf.get(name) as number, values] as const)
      return riseFrom(before, rowLosses(data, predict(new Map(replaced))))
    })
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
