import type { ExplainedRow, Explanation, Layout } from './api/cxplain.ts'
import type { Estimate } from './estimate.ts'

/** What each of a row's shares belongs to. */
export const featureNames = (explanation: Explanation, row: ExplainedRow): string[] =>
  row.words ?? explanation.global.map(({ name }) => name)

/** The places of the `count` largest values, the largest first. */
export const largest = (values: readonly number[], count: number): number[] =>
  [...values.keys()].sort((a, b) => values[b] - values[a]).slice(0, count)

export const shareAt = ({ value, low, high }: ExplainedRow, feature: number): Estimate | number =>
  low && high ? { value: value[feature], low: low[feature], high: high[feature] } : value[feature]

/** The global ranking, the most important first. One member gives it no intervals. */
export function globalRanking({
  global,
  ensemble,
}: Explanation): { name: string; share: Estimate | number }[] {
  return global
    .toSorted((a, b) => b.importance.value - a.importance.value)
    .map(({ name, importance }) => ({ name, share: ensemble?.members === 1 ? importance.value : importance }))
}

export function featureNoun(layout: Layout): string {
  if (layout.kind === 'image') return layout.block === 1 ? 'Pixel' : 'Block'
  return layout.kind === 'text' ? 'Word' : 'Column'
}
