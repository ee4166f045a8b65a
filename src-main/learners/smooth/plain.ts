// A smooth fit to counts or amounts as plain numbers, by least squares and with no link.
import { remembered } from '../../compute/remembered.ts'
import { guessFrom, kindOf, outcomeWeights } from '../../targets/kinds.ts'
import { numberTarget } from '../../targets/regression.ts'
import type { Method } from '../method.ts'
import { roomForTunings, sortedFeatures, type Sample } from '../sample.ts'
import { fitSmooth } from './fit.ts'
import { parametersOf, predictTestRows } from './method.ts'

/** A line can pass below 0, where no deviance is defined. It stops at this share of the mean. */
const leastShareOfMean = 0.02
const floorOf = remembered(({ data, train }: Sample) => leastShareOfMean * guessFrom(data, train)[0])

const asNumbers = remembered((sample: Sample): Sample => {
  const { target } = sample.data
  const outcomes = target.values.map((_, row) => kindOf(target).outcome(target, row, 0))
  const plain = {
    target: { ...numberTarget(outcomes), name: target.name },
    weights: outcomeWeights(sample.data),
  }
  return { ...sample, data: { ...sample.data, ...plain }, tunings: roomForTunings(sample.train.length) }
})

export function plainMethod(bends: number): Method {
  function fit(sample: Sample, features: readonly number[]) {
    const plain = asNumbers(sample)
    const cuts = [floorOf(sample)]
    return {
      ...parametersOf(plain, features, fitSmooth(plain, features, bends)),
      link: 'floored' as const,
      cuts,
    }
  }
  const predict = (sample: Sample, features: readonly number[]) => ({
    predictions: predictTestRows(sample, features, fit(sample, features)),
  })
  return {
    fit,
    predict,
    // Its totals would be shares of the squared error, which a few rows decide.
    weigh: (sample, variables) => ({
      ...predict(sample, sortedFeatures(sample.data, variables)),
      totals: {},
    }),
  }
}
