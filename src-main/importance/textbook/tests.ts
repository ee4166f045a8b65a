// What an analyst's own regression would say of a column. A learner can miss a faint effect that this finds.
import type { TextbookTest } from '../../../src-shared/importance-facts.ts'
import { mean, range } from '../../compute/statistics.ts'
import { defineTask } from '../../compute/worker-task.ts'
import type { Subset } from '../../learners/learner.ts'
import { bandsOf } from '../../table/bands.ts'
import { takeRows, type Dataset, type Feature } from '../../table/dataset.ts'
import { kindOf } from '../../targets/kinds.ts'
import { freeScores } from '../../targets/link.ts'
import { standardised } from '../estimators/model-free.ts'
import { pValueOf, regress, workOfStep, type Term } from './regression.ts'

/** The rarest levels of a category with more share one. */
const mostCoefficientsOfCategory = 250
/** Of a Newton step with all the columns, and of one for each term that is left out of them. */
const mostWork = 3e9
const mostWorkOfRefits = 1e8

/** A category is one term, with its gaps as a level. A number is a slope, and its gaps are a second term. */
function termsOf(feature: Feature, scores: number): Term[] {
  const { levels, values } = feature
  if (levels) {
    const { count, ofRow } = bandsOf(feature, Math.max(2, Math.floor(mostCoefficientsOfCategory / scores)))
    const codes = ofRow.map((band) => Math.max(band - 1, 0))
    return [{ width: Math.max(count, 1), codes, values: Float64Array.from(ofRow, Math.sign) }]
  }
  const gaps = values.some(Number.isNaN) ? [values.map((value) => Number(Number.isNaN(value)))] : []
  return [standardised(values), ...gaps].map((column) => ({ width: 1, codes: null, values: column }))
}

/** The tests take each row as separate evidence, so a group gives only its first, and a row without weight none. */
function independentRows(data: Dataset): Dataset {
  const { groups, weights } = data
  if (!groups && !weights) return data
  const weighed = range(data.rows).filter((row) => weights?.[row] !== 0)
  const byGroup = Map.groupBy(weighed, (row) => groups?.[row] ?? row)
  return takeRows(
    data,
    Array.from(byGroup.values(), ([first]) => first),
  )
}

function testOneTarget(whole: Dataset, variables: Subset): TextbookTest[] {
  const data = independentRows(whole)
  const weights = data.weights ?? new Float64Array(data.rows).fill(1)
  const meanWeight = mean(weights)
  const target = kindOf(data.target).training(
    data.target,
    Int32Array.from(range(data.rows)),
    weights.map((weight) => weight / meanWeight),
  )
  const termsByFeature = data.features.map((feature) => termsOf(feature, freeScores(target)))
  const all = termsByFeature.flat()
  const work = workOfStep(all, target)
  const full = work <= mostWork ? regress(all, target) : null
  const canRefit = work * variables.length <= mostWorkOfRefits
  const empty = regress([], target)
  const refitWithout = (terms: Term[], at: number) => () =>
    terms.length === 1 ? empty : regress(terms.toSpliced(at, 1), target)

  function alone(terms: Term[]): number[] {
    const fit = regress(terms, target)
    return terms.map((_, at) => pValueOf(fit, at, target, refitWithout(terms, at)))
  }
  return variables.map((variable) => {
    const own = data.variables[variable].features.map((feature) => termsByFeature[feature])
    const givenOthers =
      full &&
      own
        .flat()
        .map((term) => all.indexOf(term))
        .map((at) => pValueOf(full, at, target, canRefit ? refitWithout(all, at) : null))
    return { alone: Math.min(...own.flatMap(alone)), givenOthers: givenOthers && Math.min(...givenOthers) }
  })
}

/** For each of `variables`, the smallest p-value of its terms, alone and given all the other columns, for any target. */
export const testByTextbook = defineTask(
  'importance.testByTextbook',
  (data: Dataset, variables: Subset): TextbookTest[] => {
    const each = (data.target.parts ?? [data.target]).map((target) =>
      testOneTarget({ ...data, target }, variables),
    )
    return variables.map((_, at) => {
      const givenOthers = each.flatMap((tests) => tests[at].givenOthers ?? [])
      return {
        alone: Math.min(...each.map((tests) => tests[at].alone)),
        givenOthers: givenOthers.length > 0 ? Math.min(...givenOthers) : null,
      }
    })
  },
)
