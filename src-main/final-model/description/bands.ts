// A band for any figure of any learner's model, from refits on parts of its rows.
import type { Estimate } from '../../../src-shared/estimate.ts'
import { createRandom, deriveSeed, shuffle } from '../../compute/random.ts'
import type { Run } from '../../compute/run.ts'
import { mean, range, sampleVariance } from '../../compute/statistics.ts'
import { makeBlocks } from '../../evaluation/blocks.ts'
import { variablesNamed } from '../../evaluation/cross-validation.ts'
import { marginOf, withMargin } from '../../evaluation/intervals.ts'
import type { FittedModel } from '../../learners/learner.ts'
import { takeRows } from '../../table/dataset.ts'
import type { FinalModel } from '../final-model.ts'

export const refits = 16
const mostRefitRows = 4000

/** Some figures of a model. Where they are means over a sample of rows, each `round` has a sample of its own. */
export type Measure = (fit: FittedModel, round: number) => Float64Array | Promise<Float64Array>

/** `data` has the removed columns too, since a learner may tune itself on them. */
export interface BandRequest extends Pick<FinalModel, 'data' | 'kept' | 'fit' | 'learner'> {
  level: number
  seed: number
}

/**
 * Subsampling by whole groups or stretches of time: a fit to m of n rows strays from the fit to all by (n − m) / m times
 * the variance of that one. What a smaller fit misses by shrinking counts as straying.
 */
export async function measureWithBands(
  { data, kept, fit, learner, level, seed }: BandRequest,
  measures: Measure[],
  run: Run,
): Promise<Estimate[][]> {
  const { count, ofRow } = makeBlocks(data)
  const taken = Math.max(1, Math.floor(count * Math.min(1 / 2, mostRefitRows / data.rows)))
  const measure = (model: FittedModel, round: number) => Promise.all(measures.map((one) => one(model, round)))
  const rounds: { own: Float64Array[]; refitted: Float64Array[] }[] = []
  for (const round of range(refits)) {
    run.progress({ stage: 'Refitting on parts of the rows', done: round, total: refits })
    const roundSeed = deriveSeed(seed, 'bands', round)
    const blocks = new Set(shuffle(range(count), createRandom(roundSeed)).slice(0, taken))
    const part = takeRows(
      data,
      range(data.rows).filter((row) => blocks.has(ofRow[row])),
    )
    const refit = await learner.fit(part, variablesNamed(data, kept), roundSeed, run, {
      like: fit.stored?.parameters,
    })
    const [own, refitted] = await Promise.all([measure(fit, round), measure(refit, round)]).finally(
      refit.close,
    )
    rounds.push({ own, refitted })
  }
  const freedom = 1 / (1 / refits + 1 / (count - 1))
  return rounds[0].own.map((figures, which) =>
    Array.from(figures, (_, at) => {
      const values = rounds.map(({ own }) => own[which][at])
      const strays = rounds.map(({ refitted }, round) => (refitted[which][at] - values[round]) ** 2)
      const variance = (mean(strays) * taken) / (count - taken) + sampleVariance(values) / refits
      return withMargin(mean(values), marginOf(variance, freedom + 1, level))
    }),
  )
}
