// Sure independence screening: a fit that is given a great many columns looks at those that tell most alone.
import { remembered } from '../compute/remembered.ts'
import { normalDeviate, sum } from '../compute/statistics.ts'
import type { Feature } from '../table/dataset.ts'
import type { FoldFit, Method } from './method.ts'
import { longestShortlist, sortedFeatures, type Sample } from './sample.ts'
import { objectiveOf } from './smooth/objective.ts'

/** In standard deviations from the mean: the quartiles of a normal column. */
const quartile = 0.6745
const bandsOfNumber = 4

/** The training rows' values in standard deviations from their mean. A gap stays NaN. */
function standardised({ values }: Feature, train: Int32Array): Float64Array {
  const own = new Float64Array(train.length)
  let [count, centre, squares] = [0, 0, 0]
  for (let row = 0; row < own.length; row++) {
    const value = (own[row] = values[train[row]])
    if (Number.isNaN(value)) continue
    const step = value - centre
    centre += step / ++count
    squares += step * (value - centre)
  }
  const spread = Math.sqrt(squares / count) || 1
  for (let row = 0; row < own.length; row++) own[row] = (own[row] - centre) / spread
  return own
}

const bandOf = (value: number) =>
  Number.isNaN(value)
    ? bandsOfNumber
    : Number(value > -quartile) + Number(value > 0) + Number(value > quartile)

/** For each feature, the stronger of two score tests at the guess: of a trend, and of differences between bands or levels. */
const strengthsOf = remembered((sample: Sample): Float64Array => {
  const { train, data } = sample
  const { target, guess } = objectiveOf(sample)
  const masses = target.weights.map((weight) => weight ** 2)
  const scores = guess.slopes.length
  const noise =
    sum(guess.slopes.map((own) => sum(own.map((slope) => slope ** 2)))) / sum(masses) / scores || 1

  function ofTrend(values: Float64Array): number {
    let [statistic, mass] = [0, 0]
    for (const slopes of guess.slopes) {
      let pull = 0
      for (let row = 0; row < values.length; row++) {
        pull += (values[row] || 0) * slopes[row]
        mass += ((values[row] || 0) ** 2 * masses[row]) / scores
      }
      statistic += pull ** 2
    }
    return mass > 0 ? normalDeviate(statistic / mass / noise, scores) : -Infinity
  }

  function ofCells(cellOf: (row: number) => number, count: number): number {
    const cells = new Float64Array(count * (scores + 1))
    for (let row = 0; row < train.length; row++) {
      const at = cellOf(row) * (scores + 1)
      cells[at] += masses[row]
      for (let score = 0; score < scores; score++) cells[at + score + 1] += guess.slopes[score][row]
    }
    let [statistic, freedom] = [0, -scores]
    for (let at = 0; at < cells.length; at += scores + 1) {
      if (cells[at] === 0) continue
      for (let score = 1; score <= scores; score++) statistic += cells[at + score] ** 2 / cells[at]
      freedom += scores
    }
    return freedom > 0 ? normalDeviate(statistic / noise, freedom) : -Infinity
  }

  return Float64Array.from(data.features, (feature) => {
    const { levels, values } = feature
    if (levels) return ofCells((row) => values[train[row]] + 1 || 0, levels.length + 1)
    const own = standardised(feature, train)
    return Math.max(
      ofTrend(own),
      ofCells((row) => bandOf(own[row]), bandsOfNumber + 1),
    )
  })
})

/** Those of `features` that a fit looks at, by the training rows alone. They keep their order, which also decides ties. */
export function shortlistOf(sample: Sample, features: readonly number[]): readonly number[] {
  if (features.length <= longestShortlist) return features
  const strengths = strengthsOf(sample)
  const sorted = Float64Array.from(features.map((feature) => strengths[feature])).sort()
  const least = sorted[sorted.length - longestShortlist]
  let ties = sorted.lastIndexOf(least) + 1 - (sorted.length - longestShortlist)
  return features.filter(
    (feature) => strengths[feature] > least || (strengths[feature] === least && ties-- > 0),
  )
}

/** A fit rests on all of its shortlist: without any one of them, another would come in. */
function restingOn<Fit extends FoldFit>(
  listed: readonly number[],
  features: readonly number[],
  fit: Fit,
): Fit {
  return fit.touched && listed.length < features.length ? { ...fit, touched: [...listed] } : fit
}

/** The same method, whose results allow for the shortlist that its fits have taken. */
export function tellingOfShortlist(method: Method): Method {
  const { predict, weigh } = method
  return {
    ...method,
    predict: (sample, features, seed) =>
      restingOn(shortlistOf(sample, features), features, predict(sample, features, seed)),
    ...(weigh && {
      weigh(sample, variables, seed) {
        const features = sortedFeatures(sample.data, variables)
        const listed = new Set(shortlistOf(sample, features))
        const weighing = restingOn([...listed], features, weigh(sample, variables, seed))
        variables.forEach((variable, place) => {
          if (sample.data.variables[variable].features.some((feature) => listed.has(feature))) return
          for (const totals of Object.values(weighing.totals)) totals[place] = NaN
        })
        return weighing
      },
    }),
  }
}
