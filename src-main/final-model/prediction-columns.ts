import type { AddedColumn } from '../../src-shared/api/final-model.ts'
import { formatPercent } from '../../src-shared/format.ts'
import { describeHazard } from '../../src-shared/present/survival.ts'
import { predictedClasses } from '../../src-shared/scoring/classes.ts'
import { riskOf } from '../../src-shared/scoring/follow-up.ts'
import { outputsOf, type Target } from '../table/dataset.ts'
import { withOwnPredictions } from '../targets/parts.ts'
import type { PredictionInterval } from './intervals.ts'

/** What turns a model's numbers into decisions and intervals. */
export interface PredictionRules {
  target: Target
  cutoff: number
  level: number
  intervals: Map<string, PredictionInterval>
}

export const numberColumn = (name: string, values: ArrayLike<number>): AddedColumn => ({
  name,
  values: Array.from(values, (value) => (Number.isFinite(value) ? value : null)),
})

/** The class that each row is given, as its place among the target's. NaN without a prediction. */
export const decisionsOf = (target: Target, predictions: Float64Array, cutoff: number): Float64Array =>
  predictedClasses(
    { rows: predictions.length / outputsOf(target), target, weights: null },
    predictions,
    cutoff,
  )

function classColumns(target: Target, classes: string[], predictions: Float64Array, rules: PredictionRules) {
  const decisions = decisionsOf(target, predictions, rules.cutoff)
  const prefix = rules.target.parts ? `${target.name}: ` : ''
  return [
    { name: `predicted ${target.name}`, values: Array.from(decisions, (code) => classes[code] ?? null) },
    ...classes.map((name, code) =>
      numberColumn(
        `probability of ${prefix}${name}`,
        decisions.map((_, row) => predictions[row * classes.length + code]),
      ),
    ),
  ]
}

function amountColumns(
  target: Target,
  predictions: Float64Array,
  rules: PredictionRules,
  exposures?: Float64Array,
) {
  const { name, sources } = target
  const exposure = sources?.exposure?.column
  const columns = [
    numberColumn(`predicted ${name}${exposure ? ` per unit of ${exposure}` : ''}`, predictions),
  ]
  if (exposure && !exposures) return columns
  const expected =
    exposures?.map((units, row) => (units >= 0 ? units * predictions[row] : NaN)) ?? predictions
  if (exposure) columns.push(numberColumn(`expected ${name}`, expected))
  const interval = rules.intervals.get(name)
  if (!interval) return columns
  const ends = Array.from(expected, (value) => (Number.isNaN(value) ? [NaN, NaN] : interval(value)))
  return [
    ...columns,
    ...['low', 'high'].map((end, side) =>
      numberColumn(
        `${name} ${end} (${formatPercent(rules.level)})`,
        ends.map((both) => both[side]),
      ),
    ),
  ]
}

/** The predictions as an analyst reads them. A rate gives a count and its interval only with the rows' `exposures`. */
export const predictionColumns = (
  rules: PredictionRules,
  all: Float64Array,
  exposures?: Float64Array,
): AddedColumn[] =>
  withOwnPredictions(rules.target, all).flatMap(({ target, predictions }) => {
    if (target.classes) return classColumns(target, target.classes, predictions, rules)
    const hazard = describeHazard(target)
    if (!hazard) return amountColumns(target, predictions, rules, exposures)
    return [
      numberColumn(`predicted ${hazard}`, predictions),
      numberColumn('chance of the event by then', predictions.map(riskOf)),
    ]
  })

/** Numbers each added name that the file has already, as one that was scored before does. */
export function headerOf(carried: { name: string }[], added: { name: string }[]): string[] {
  const names = carried.map(({ name }) => name)
  const taken = new Set(names)
  const own = added.map(({ name }) => {
    let unique = name
    for (let copy = 2; taken.has(unique); copy++) unique = `${name}_${copy}`
    taken.add(unique)
    return unique
  })
  return [...names, ...own]
}
