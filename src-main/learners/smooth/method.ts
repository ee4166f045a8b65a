import { valuesAt } from '../../compute/values-at.ts'
import { guessesFor } from '../../targets/kinds.ts'
import { applyLink } from '../../targets/link.ts'
import type { Method } from '../method.ts'
import { sortedFeatures, type Sample } from '../sample.ts'
import { fitSmooth } from './fit.ts'
import { levelOff } from './monotone.ts'
import { addTermScores, type LinearParameters, type Term } from './terms.ts'
import { smoothTotals } from './totals.ts'
import type { SmoothFit } from './tuning.ts'

const plus = (a: number[], b: number[]) => a.map((value, k) => value + b[k])

/** Only a category with many levels has several blocks, and each lists every level. */
const joined = (a: Term | undefined, b: Term): Term =>
  a && 'levels' in a && 'levels' in b
    ? {
        levels: a.levels.map(({ level, effects }, at) => ({
          level,
          effects: plus(effects, b.levels[at].effects),
        })),
        gap: plus(a.gap, b.gap),
      }
    : b

export function parametersOf(sample: Sample, features: readonly number[], fit: SmoothFit): LinearParameters {
  const { design, coefficients, target } = fit
  const { link, start, centre, scale, cuts } = target
  const terms = new Map<number, Term>()
  design.blocks.forEach(({ feature, basis }, block) => {
    const heights = coefficients.map((own) => design.heights(block, own))
    const { direction } = sample.data.features[feature]
    if (direction) levelOff(heights[0], basis.nodes - 1, direction)
    const term = basis.termOf((node) => heights.map((own) => scale * own[node]))
    terms.set(feature, joined(terms.get(feature), term))
  })
  const gap = start.map(() => 0)
  const idle = (feature: number): Term =>
    sample.data.features[feature].levels ? { levels: [], gap } : { centre: 0, slopes: gap, gap }
  return {
    kind: 'linear',
    link,
    ...(cuts && { cuts }),
    base: start.map((score, k) => centre + scale * (score + coefficients[k][0])),
    terms: features.map((feature) => terms.get(feature) ?? idle(feature)),
  }
}

export function predictTestRows(
  { data, test }: Sample,
  features: readonly number[],
  { link, base, terms, cuts }: LinearParameters,
): Float64Array {
  const scores = guessesFor(test.length, base)
  const column = new Float64Array(test.length)
  features.forEach((feature, place) =>
    addTermScores(terms[place], valuesAt(data.features[feature].values, test, column), scores),
  )
  return applyLink(link, scores, base.length, cuts).values
}

export const testPredictions = (sample: Sample, features: readonly number[], fit: SmoothFit): Float64Array =>
  predictTestRows(sample, features, parametersOf(sample, features, fit))

export const smoothMethod = ({ bends }: { bends: number }): Method => ({
  weigh(sample, variables) {
    const features = sortedFeatures(sample.data, variables)
    const fit = fitSmooth(sample, features, bends)
    const totals = { smooth: smoothTotals(sample, fit, variables) }
    return { predictions: testPredictions(sample, features, fit), totals }
  },
  fit: (sample, features) => parametersOf(sample, features, fitSmooth(sample, features, bends)),
  predict: (sample, features) => ({
    predictions: testPredictions(sample, features, fitSmooth(sample, features, bends)),
  }),
})
