// Several targets share their columns and their folds, and each has a fit of its own.
import type { TotalSource } from '../../src-shared/catalog/learners.ts'
import { remembered } from '../compute/remembered.ts'
import { mean, range, sum } from '../compute/statistics.ts'
import type { Dataset } from '../table/dataset.ts'
import { outputNamesOf, sideBySide } from '../targets/parts.ts'
import type { BuiltInLearner } from './built-in.ts'
import { fittedModelOf } from './fitted-model.ts'
import type { Learner, Weighing } from './learner.ts'
import type { SingleParameters, StoredModel } from './stored-model.ts'

/** Bounds the predictions that wait for the slowest target. */
const mostNumbersHeld = 4_000_000

/** The same datasets each time, since workers keep what they have worked out by them. */
const byTarget = remembered((data: Dataset) =>
  (data.target.parts ?? []).map((target) => ({ ...data, target })),
)

function meanWeighing(each: Weighing[], rows: number): Weighing {
  const sources = Object.keys(each[0].totals) as TotalSource[]
  const meanTotals = (source: TotalSource) =>
    each[0].totals[source]?.map((_, at) => {
      const own = each.map(({ totals }) => totals[source]?.[at] ?? NaN)
      return own.every(Number.isNaN) ? NaN : mean(own.map((total) => total || 0))
    })
  return {
    predictions: sideBySide(
      each.map(({ predictions }) => predictions),
      rows,
    ),
    totals: Object.fromEntries(sources.map((source) => [source, meanTotals(source)])),
  }
}

const weighingEach =
  (weigh: Required<Learner>['weigh']): Learner['weigh'] =>
  async (requests, run) => {
    const { parts } = requests[0].data.target
    if (!parts) return weigh(requests, run)
    const ofPart = (part: number) => requests.map((one) => ({ ...one, data: byTarget(one.data)[part] }))
    const weighed = await Promise.all(parts.map((_, part) => weigh(ofPart(part), run)))
    return requests.map(({ folds }, repeat) =>
      folds.map(({ test }, fold) =>
        meanWeighing(
          weighed.map((own) => own[repeat][fold]),
          test.length,
        ),
      ),
    )
  }

/** The same learner, which also takes several targets. */
export const forEachTarget = remembered((learner: BuiltInLearner): BuiltInLearner => ({
  ...learner,
  ...(learner.weigh && { weigh: weighingEach(learner.weigh) }),
  relativeCost: (data) => sum((data.target.parts ? byTarget(data) : [data]).map(learner.relativeCost)),

  async predictOutOfFold(request, run, deliver) {
    const { data, subsets } = request
    if (!data.target.parts) return learner.predictOutOfFold(request, run, deliver)
    const size = Math.ceil(mostNumbersHeld / data.rows / outputNamesOf(data.target.parts).length)
    for (const first of range(Math.ceil(subsets.length / size)).map((batch) => batch * size)) {
      const batch = subsets.slice(first, first + size)
      const waiting = batch.map(() => new Map<number, Float64Array>())
      await Promise.all(
        byTarget(data).map((own, part, all) =>
          learner.predictOutOfFold({ ...request, data: own, subsets: batch }, run, (place, predictions) => {
            if (waiting[place].set(part, predictions).size < all.length) return
            const each = all.map((_, other) => waiting[place].get(other) as Float64Array)
            deliver(first + place, sideBySide(each, data.rows))
          }),
        ),
      )
    }
  },

  async fit(data, variables, seed, run, { like, shuffle } = {}) {
    const { name, parts } = data.target
    if (!parts) return learner.fit(data, variables, seed, run, { like, shuffle })
    const likes = like?.kind === 'several' ? like.parts : []
    const fitted = await Promise.all(
      byTarget(data).map(
        async (own, part) =>
          (await learner.fit(own, variables, seed, run, { like: likes[part], shuffle }))
            .stored as StoredModel,
      ),
    )
    return fittedModelOf(
      {
        ...fitted[0],
        target: { name, classes: null, outputs: outputNamesOf(parts) },
        parameters: {
          kind: 'several',
          parts: fitted.map(({ parameters }) => parameters as SingleParameters),
        },
      },
      run.pool,
    )
  },
}))
