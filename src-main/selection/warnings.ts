// What a reader of the sealed test could miss in its headline.
import type { Comparison, Holdout, Slice } from '../../src-shared/api/selection.ts'
import { countOf, formatEstimate, formatIndex, formatPercent } from '../../src-shared/format.ts'
import { metricFormat, metricLabel } from '../../src-shared/catalog/metrics.ts'
import type { Task } from '../../src-shared/setup.ts'
import { isTolerated } from './conclusion.ts'
import type { Truth } from './judge.ts'
import type { Decision } from './stop.ts'

export const warnOfCutoff = ({ target }: Truth, atOpening: number, now: number): string[] =>
  target.classes?.length === 2 && now !== atOpening
    ? [
        `The cut-off was ${atOpening} when the sealed test was opened, and is now ${now}. One that is chosen after seeing these rows makes their scores optimistic.`,
      ]
    : []

/** More of the variance than the optimism of an ordinary path accounts for. */
const collapse = 0.1

/** A small loss between two models says little when both have failed. */
export function warnOfCollapse(metrics: Comparison[], working: number, task: Task): string[] {
  const sealed = metrics.find(({ metric }) => metric === 'r2')?.kept
  if (!sealed || sealed.high > working - collapse) return []
  return [
    `The kept columns do far worse on the sealed rows than on the working rows: ${metricLabel('r2', task)} is ${formatEstimate(sealed)} against ${formatIndex(working)}. Either the sealed rows differ, as later ones can, or the choice fitted noise.`,
  ]
}

/** A rare class has too few rows for any loss to be certain, so a large one is reported without that. */
const largeClassLoss = 0.25
const smallClassLoss = 0.05

export function warnOfClasses(sealed: Slice[], working: Slice[]): string[] {
  const isClear = ({ loss }: Slice) => loss.low > 0 && loss.value >= smallClassLoss
  const inSealed = sealed.filter(isClear)
  const inWorking = working.filter(
    (slice) =>
      (isClear(slice) || slice.loss.value >= largeClassLoss) &&
      !inSealed.some(({ name }) => name === slice.name),
  )
  const describe = (where: string) => (slice: Slice) =>
    `Class ${slice.name} is found less often with the kept columns: ${formatPercent(slice.kept)} of its ${countOf(slice.rows, `${where} row`)}, against ${formatPercent(slice.all)} with all.`
  return [...inSealed.map(describe('sealed')), ...inWorking.map(describe('working'))]
}

export const warnOfSubgroups = (
  subgroups: (Holdout['subgroups'][number] & { unscored: string[] })[],
  task: Task,
  decision: Decision,
): string[] =>
  subgroups.flatMap(({ column, metric, groups, unscored }) => [
    ...groups
      .filter(({ loss }) => loss.low > 0 && !isTolerated(metric, loss, decision))
      .map(
        ({ name, loss }) =>
          `Where ${column} is ${name}, the kept columns lose ${formatEstimate(loss, metricFormat(metric))} in ${metricLabel(metric, task)}.`,
      ),
    ...unscored.map((name) => `Where ${column} is ${name}, the sealed rows are too few to give a loss.`),
  ])
