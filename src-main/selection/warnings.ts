// What a reader of the final test could miss in its headline.
import type { Comparison, Decision, Holdout, Slice } from '../../src-shared/api/selection.ts'
import { hasCutoff, targetCatalog } from '../../src-shared/catalog/targets.ts'
import { toleranceFor } from '../../src-shared/margin.ts'
import type { Warning } from '../../src-shared/selection-facts.ts'
import type { MetricName } from '../../src-shared/setup.ts'
import { isAsGood, type Truth } from '../evaluation/comparison.ts'

export const warnOfMetric = (
  headline: { metric: MetricName } | undefined,
  { metric }: Decision,
): Warning[] =>
  headline && headline.metric !== metric
    ? [{ code: 'other-metric', wanted: metric, given: headline.metric }]
    : []

export const warnOfCutoff = ({ target }: Truth, atOpening: number, now: number): Warning[] =>
  hasCutoff(target) && now !== atOpening ? [{ code: 'cutoff-moved', atOpening, now }] : []

/** More skill than the optimism of an ordinary path accounts for. */
const collapse = 0.1

/** A small loss between two models says little when both have failed. */
export function warnOfCollapse({ target }: Truth, metrics: Comparison[], working: number): Warning[] {
  const found = metrics.find(({ metric }) => metric === targetCatalog[target.task].skillMetric)
  if (!found || found.kept.high > working - collapse) return []
  return [{ code: 'collapse', metric: found.metric, tested: found.kept, working }]
}

/** A rare class has too few rows for any loss to be certain, so a large one is reported without that. */
const largeClassLoss = 0.25
const smallClassLoss = 0.05

export function warnOfClasses(sealed: Slice[], working: Slice[]): Warning[] {
  const isClear = ({ loss }: Slice) => !isAsGood(loss, null) && loss.value >= smallClassLoss
  const inSealed = sealed.filter(isClear)
  const inWorking = working.filter(
    (slice) =>
      (isClear(slice) || slice.loss.value >= largeClassLoss) &&
      !inSealed.some(({ name }) => name === slice.name),
  )
  return [
    ...inSealed.map((slice): Warning => ({ code: 'class-missed', where: 'sealed', slice })),
    ...inWorking.map((slice): Warning => ({ code: 'class-missed', where: 'working', slice })),
  ]
}

export const warnOfSubgroups = (
  subgroups: (Holdout['subgroups'][number] & { unscored: string[] })[],
  decision: Decision,
): Warning[] =>
  subgroups.flatMap(({ column, metric, groups, unscored }) => [
    ...groups
      .filter(({ loss }) => !isAsGood(loss, null) && !isAsGood(loss, toleranceFor(metric, decision)))
      .map((slice): Warning => ({ code: 'subgroup-loses', column, metric, slice })),
    ...unscored.map((name): Warning => ({ code: 'subgroup-unscored', column, name })),
  ])
