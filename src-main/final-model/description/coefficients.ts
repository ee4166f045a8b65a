import type { TargetDescription, Term } from '../../../src-shared/api/description.ts'
import type { Estimate } from '../../../src-shared/estimate.ts'
import { fewestRows, gapLevel } from '../../../src-shared/present/description.ts'
import { largestFirst, mean, range, sampleVariance } from '../../compute/statistics.ts'
import { defineTask } from '../../compute/worker-task.ts'
import type { Term as DesignTerm } from '../../importance/textbook/regression.ts'
import { addTermScores, type LinearParameters } from '../../learners/smooth/terms.ts'
import type { StoredModel } from '../../learners/stored-model.ts'
import { tally } from '../../table/columns.ts'
import type { Dataset, Feature } from '../../table/dataset.ts'
import { fitUnpenalised } from './unpenalised.ts'

/** What a coefficient measures: how the score at one value of a feature differs from that at another, for each of `per`. */
export interface Contrast {
  feature: string
  at: number
  against: number
  per: number
  rows: number
  name: Pick<Term, 'column' | 'level' | 'against' | 'step'>
}

function levelContrasts({ name, values }: Feature, levels: string[]): Contrast[] {
  const { values: codes, counts, missing } = tally(values)
  const [reference, ...others] = largestFirst(counts).map((at) => ({ at: codes[at], rows: counts[at] }))
  if (!reference) return []
  return [...others, ...(missing > 0 ? [{ at: NaN, rows: missing }] : [])].map((one) => ({
    ...one,
    feature: name,
    against: reference.at,
    per: 1,
    name: { column: name, level: levels[one.at] ?? gapLevel, against: levels[reference.at] },
  }))
}

function numberContrasts({ name, values }: Feature): Contrast[] {
  const known = values.filter((value) => !Number.isNaN(value))
  if (known.length === 0) return []
  const [against, spread] = [mean(known), Math.sqrt(sampleVariance(known)) || 1]
  const step = Math.max(10 ** Math.floor(Math.log10(2 * spread)), Number(known.every(Number.isInteger)))
  const common = { feature: name, against }
  const slope = {
    ...common,
    at: against + spread,
    per: spread,
    rows: known.length,
    name: { column: name, step },
  }
  const rows = values.length - known.length
  const gap = { ...common, at: NaN, per: 1, rows, name: { column: name, level: gapLevel, against } }
  return rows > 0 ? [slope, gap] : [slope]
}

export const contrastsOf = (feature: Feature): Contrast[] =>
  feature.levels ? levelContrasts(feature, feature.levels) : numberContrasts(feature)

const isSlope = ({ name }: Contrast) => name.level === undefined

/** A column for each contrast. */
function designTerms({ values }: Feature, contrasts: Contrast[]): DesignTerm[] {
  const slopes = contrasts.filter(isSlope).map(({ against, per }) => ({
    width: 1,
    codes: null,
    values: values.map((value) => (value - against) / per || 0),
  }))
  const codeOf = new Map(contrasts.filter((one) => !isSlope(one)).map(({ at }, code) => [at, code]))
  const indicators = {
    width: codeOf.size,
    codes: values.map((value) => codeOf.get(value) ?? 0),
    values: values.map((value) => Number(codeOf.has(value))),
  }
  return codeOf.size > 0 ? [...slopes, indicators] : slopes
}

/** For each score: each contrast, and the intercept. Null where the rows do not settle one. */
type Refitted = { coefficients: (Estimate | null)[]; intercept: Estimate | null }[]

/** Null where there is no such fit, or where it goes against a direction that the model keeps to. */
export const refitUnpenalised = defineTask(
  'final-model.refitUnpenalised',
  (data: Dataset, level: number): Refitted | null => {
    const byFeature = data.features.map(contrastsOf)
    const contrasts = byFeature.flat()
    const fit = fitUnpenalised(
      data,
      data.features.flatMap((feature, at) => designTerms(feature, byFeature[at])),
      level,
    )
    if (!fit) return null
    const toZero = contrasts.flatMap((one, at): [number, number][] =>
      isSlope(one) ? [[at + 1, -one.against / one.per]] : [],
    )
    const refitted = range(fit.scores).map((score) => ({
      coefficients: contrasts.map(({ per }, at) => fit.estimate(score, [[at + 1, 1 / per]])),
      intercept: fit.estimate(score, [[0, 1], ...toZero]),
    }))
    const directionOf = new Map(data.features.map(({ name, direction }) => [name, direction ?? 0]))
    const disobeys = (one: Contrast, at: number) =>
      isSlope(one) && (refitted[0].coefficients[at]?.value ?? 0) * (directionOf.get(one.feature) ?? 0) < 0
    return contrasts.some(disobeys) ? null : refitted
  },
)

/** The linear model's own coefficients for one target: for each score in turn, every contrast. */
export function penalisedCoefficients(
  stored: StoredModel,
  part: number,
  contrasts: Contrast[],
): Float64Array {
  const { parameters, features } = stored
  const { terms, base, link } = (
    parameters.kind === 'several' ? parameters.parts[part] : parameters
  ) as LinearParameters
  const byContrast = contrasts.map(({ feature, at, against, per }) => {
    const scores = new Float64Array(base.length)
    const term = terms[features.findIndex(({ name }) => name === feature)]
    addTermScores(term, Float64Array.of(at), scores, 1 / per)
    addTermScores(term, Float64Array.of(against), scores, -1 / per)
    return link === 'softmax' ? scores.slice(0, -1).map((score) => score - scores[base.length - 1]) : scores
  })
  return Float64Array.from(
    range(byContrast[0]?.length ?? 0).flatMap((score) => byContrast.map((own) => own[score])),
  )
}

/** Each from the unpenalised refit where that settles it, and else from `penalised`. */
export function termsOf(
  contrasts: Contrast[],
  refitted: Refitted | null,
  penalised: Estimate[],
  classes: string[] | null,
): Pick<TargetDescription, 'terms' | 'intercepts'> {
  const scores = penalised.length / contrasts.length
  const classOf = (score: number) => (scores > 1 ? { class: classes?.[score] } : {})
  const terms = penalised.flatMap((own, place): Term[] => {
    const [score, at] = [Math.floor(place / contrasts.length), place % contrasts.length]
    const exact = refitted?.[score].coefficients[at]
    if (!exact && contrasts[at].rows < fewestRows) return []
    return [{ ...contrasts[at].name, ...classOf(score), estimate: exact ?? own, isApproximate: !exact }]
  })
  const intercepts = (refitted ?? []).flatMap(({ intercept }, score) =>
    intercept ? { ...classOf(score), estimate: intercept } : [],
  )
  return { terms, intercepts }
}
