import type { Blend } from '../../../src-shared/api/learner-scores.ts'
import { orRefusal, WinnowError } from '../../../src-shared/errors.ts'
import { deriveSeed } from '../../compute/random.ts'
import { remembered } from '../../compute/remembered.ts'
import type { Run } from '../../compute/run.ts'
import { range, sum } from '../../compute/statistics.ts'
import { takeRows, type Dataset } from '../../table/dataset.ts'
import { makeFolds, type Fold } from '../../table/splits.ts'
import { kindOf } from '../../targets/kinds.ts'
import { additiveLearner } from '../additive/learner.ts'
import { boostedLearner } from '../boosted/learner.ts'
import type { BuiltInLearner } from '../built-in.ts'
import { placeFold, untestedPredictions } from '../cross-fit.ts'
import { fittedModelOf } from '../fitted-model.ts'
import { identityOf, type CrossFitRequest, type Subset, type Weighing } from '../learner.ts'
import { linearLearner } from '../linear/learner.ts'
import type { AdditiveParameters } from '../scores.ts'
import { blendOf, type ModelParameters, type StoredModel } from '../stored-model.ts'
import { blended, blendWeights } from './weights.ts'

const innerFolds = 5
/** Bounds the predictions that wait for the slowest member. */
const mostNumbersHeld = 4_000_000

export const members = [linearLearner(), additiveLearner(), boostedLearner()]
const plainMember = additiveLearner({ isPlain: true })

export const membersFor = ({ target }: Dataset) =>
  kindOf(target).needsPlainMember ? [...members, plainMember] : members

/** `own.map`, from the end. The dearer members then start first, and no thread is left alone with a long fit. */
const dearestFirst = <Result>(
  own: BuiltInLearner[],
  start: (member: BuiltInLearner, place: number) => Result,
) =>
  [...own.entries()]
    .reverse()
    .map(([place, member]) => start(member, place))
    .reverse()

/** Delivers a subset's predictions as soon as every member has made its own. */
async function predictByMember(
  request: CrossFitRequest,
  run: Run,
  deliver: (index: number, byMember: Float64Array[]) => void,
): Promise<void> {
  const own = membersFor(request.data)
  const all = request.subsets.map((): Float64Array[] => [])
  const awaited = request.subsets.map(() => own.length)
  await Promise.all(
    dearestFirst(own, (member, place) =>
      member.predictOutOfFold(request, run, (index, predictions) => {
        all[index][place] = predictions
        if (--awaited[index] === 0) deliver(index, all[index].splice(0))
      }),
    ),
  )
}

async function weightsIn(request: CrossFitRequest, run: Run): Promise<number[][]> {
  const weights: number[][] = []
  await predictByMember(request, run, (index, byMember) => {
    weights[index] = blendWeights(request.data, [byMember])
  })
  return weights
}

/** By seed. Workers keep their fits to every column by the folds' identity. */
const knownFolds = remembered<Dataset, Map<number, Fold[] | WinnowError>>(() => new Map())

/** From folds of these rows alone. Rows that cannot be split tell nothing, and the members count alike. */
async function weightsWithin(
  data: Dataset,
  subsets: readonly Subset[],
  seed: number,
  run: Run,
): Promise<number[][]> {
  const known = knownFolds(data)
  const folds = known.get(seed) ?? orRefusal(() => makeFolds(data, innerFolds, deriveSeed(seed, 'blend')))
  known.set(seed, folds)
  if (folds instanceof WinnowError)
    return subsets.map(() => membersFor(data).map((_, __, { length }) => 1 / length))
  return weightsIn({ data, folds, subsets, seed }, run)
}

function weightsOf(data: Dataset, parameters?: ModelParameters): number[] | undefined {
  const blend = parameters && blendOf({ parameters })
  const isOf =
    (member: BuiltInLearner) =>
    ({ learner, isPlain = false }: Blend[number]) =>
      learner === member.name && isPlain === (member === plainMember)
  return blend ? membersFor(data).map((member) => blend.find(isOf(member))?.weight ?? 0) : undefined
}

function spread(data: Dataset, folds: readonly Fold[], weighings: Weighing[]): Float64Array {
  const predictions = untestedPredictions(data)
  folds.forEach((fold, place) => placeFold(predictions, fold, weighings[place].predictions))
  return predictions
}

/** A weighted mean of the linear, the additive and the boosted model. */
export const autoLearner = (): BuiltInLearner => ({
  ...identityOf('auto', sum(members.map(({ version }) => version)), {
    members: members.map(({ fingerprint }) => fingerprint),
  }),
  tasks: [],
  readsEveryColumn: true,
  heedsOnly: true,
  relativeCost: (data) => sum(membersFor(data).map((member) => member.relativeCost(data))),

  async predictOutOfFold(request, run, deliver) {
    const { data, folds, subsets, seed } = request
    const order = range(subsets.length).sort((a, b) => subsets[b].length - subsets[a].length)
    const size = Math.min(256, Math.ceil(mostNumbersHeld / untestedPredictions(data).length))
    for (let first = 0; first < order.length; first += size) {
      const batch = order.slice(first, first + size)
      const own = batch.map((index) => subsets[index])
      // A lone fold is a test, whose rows must have no say. Across several, two free weights flatter next to nothing.
      const given =
        folds.length === 1 ? await weightsWithin(takeRows(data, folds[0].train), own, seed, run) : []
      await predictByMember({ ...request, subsets: own }, run, (place, byMember) =>
        deliver(batch[place], blended(byMember, given[place] ?? blendWeights(data, [byMember]))),
      )
    }
  },

  async weigh(requests, run) {
    const byMember = await Promise.all(
      dearestFirst(
        membersFor(requests[0].data),
        async (member) => (await member.weigh?.(requests, run)) ?? [],
      ),
    )
    const tested = requests.map(({ data, folds }, repeat) =>
      byMember.map((own) => spread(data, folds, own[repeat])),
    )
    const weights = blendWeights(requests[0].data, tested)
    return requests.map(({ folds }, repeat) =>
      range(folds.length).map((fold) => {
        const own = byMember.map((weighings) => weighings[repeat][fold])
        // The additive fit holds the linear one, so its totals take the place of those.
        const totals = Object.assign({}, ...own.map((weighing) => weighing.totals))
        return {
          predictions: blended(
            own.map(({ predictions }) => predictions),
            weights,
          ),
          totals,
          treeWeight: weights[own.findIndex((weighing) => weighing.totals.trees)],
        }
      }),
    )
  },

  async fit(data, variables, seed, run, { like, shuffle } = {}) {
    const subsets = [variables]
    const tryMembers = () =>
      shuffle ? weightsIn({ data, subsets, ...shuffle }, run) : weightsWithin(data, subsets, seed, run)
    const weights = variables.length > 0 ? (weightsOf(data, like) ?? (await tryMembers())[0]) : [1]
    const fitted = await Promise.all(
      membersFor(data)
        .map((member, place) => ({ member, weight: weights[place] }))
        .filter(({ weight }) => weight > 0)
        .map(async ({ member, weight }) => ({
          weight,
          ...((await member.fit(data, variables, seed, run)).stored as StoredModel),
        })),
    )
    const { features, target } = fitted[0]
    const parts = fitted.map(({ learner, weight, parameters }) => ({
      learner,
      weight,
      parameters: parameters as AdditiveParameters,
    }))
    return fittedModelOf(
      { learner: 'auto', features, target, parameters: { kind: 'blend', members: parts } },
      run.pool,
    )
  },
})
