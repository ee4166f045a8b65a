// What a reviewer asks of the rows and of the calibration.
import type { ColumnSummary, Description } from '../api/description.ts'
import { learnerCatalog } from '../catalog/learners.ts'
import type { Estimate } from '../estimate.ts'
import { countOf, formatCount, formatEffect, formatEstimate, formatPercent } from '../format.ts'
import type { Task } from '../setup.ts'
import { formatValue, gapLevel } from './description.ts'
import { testWords } from './final-test.ts'
import type { TextTable } from './tables.ts'

const mostLevels = 12
/** With fewer, the penalty holds a gap's effect still, and its band would look surer than it is. */
const fewestGaps = 10

const setNames = { all: 'All', working: 'Working', sealed: 'Sealed' }

const countAmong = (count: number, rows: number) => `${formatCount(count)} (${formatPercent(count / rows)})`

function summaryRows(
  { name, kind, numbers, levels, gaps }: ColumnSummary,
  { rowSets }: Description,
): string[][] {
  const counted = (label: string, counts: number[]) => [
    `${name}: ${label}`,
    ...counts.map((count, set) => countAmong(count, rowSets[set].rows)),
  ]
  const spread = numbers.map((set) => {
    if (!set) return '–'
    const [mean, lower, median, upper] = [set.mean, ...set.quartiles].map((value) => formatValue(kind, value))
    return `${median} (${lower} to ${upper}); ${mean}`
  })
  const rest = levels.slice(mostLevels)
  const ofRest = rowSets.map((_, set) => rest.reduce((total, { rows }) => total + rows[set], 0))
  return [
    ...(kind === 'category' ? [] : [[name, ...spread]]),
    ...levels.slice(0, mostLevels).map(({ level, rows }) => counted(level, rows)),
    ...(rest.length > 0 ? [counted(`(${countOf(rest.length, 'other')})`, ofRest)] : []),
    ...(gaps[0] > 0 ? [counted(gapLevel, gaps)] : []),
  ]
}

export const rowsTable = (description: Description): TextTable => ({
  headings: [
    'Column',
    ...description.rowSets.map(({ name, rows }) => `${setNames[name]}: ${countOf(rows, 'row')}`),
  ],
  rows: description.summaries.flatMap((summary) => summaryRows(summary, description)),
})

export const rowsHint =
  'The target and the kept columns, after any repairs and without weights. A number has its median (quartiles) and then its mean, and a level its rows.'

const withGaps = ({ summaries }: Description) =>
  summaries.filter(({ isTarget, gaps }) => !isTarget && gaps[0] > 0)

/** It has a gap's effect where the model follows one outcome. */
export function gapsTable(description: Description): TextTable {
  const { targets, rowSets } = description
  const hasOneCurve = targets.length === 1 && targets[0].effects[0]?.curves.length === 1
  function effectOf(name: string) {
    const gap = targets[0].effects.find(({ column }) => column === name)?.curves[0].gap
    return gap ? formatEstimate(gap, formatEffect) : '–'
  }
  return {
    headings: ['Column', 'Gaps', ...(hasOneCurve ? ['Effect of a gap, against the average'] : [])],
    rows: withGaps(description).map(({ name, gaps }) => [
      name,
      countAmong(gaps[0], rowSets[0].rows),
      ...(hasOneCurve ? [gaps[0] < fewestGaps ? '–' : effectOf(name)] : []),
    ]),
  }
}

export function describeGaps(description: Description): string {
  const gapped = withGaps(description).length
  const complete = description.summaries.filter(({ isTarget }) => !isTarget).length - gapped
  const count =
    gapped === 0
      ? 'No kept column has a gap.'
      : complete === 0
        ? 'Every kept column has gaps.'
        : `The kept columns that are not listed have no gaps.`
  return `${count} No row is left out for a gap in one. ${learnerCatalog[description.learner].gaps}`
}

const cellOf = (estimate: Estimate | null) => (estimate ? formatEstimate(estimate, formatEffect) : '–')

export const calibrationTable = ({ targets }: Description): TextTable => ({
  headings: ['Target', 'Slope (ideally 1)', 'Intercept (ideally 0)'],
  rows: targets.flatMap(({ name, calibration }) =>
    calibration.map((one) => [
      one.class === undefined ? name : `${name}: ${one.class}`,
      cellOf(one.slope),
      cellOf(one.intercept),
    ]),
  ),
})

const onLogScale = 'the logarithm of the prediction'

const calibrationScales: Partial<Record<Task, string>> = {
  regression: 'the prediction',
  count: onLogScale,
  amount: onLogScale,
  survival:
    'the log hazard, in Cox’s model; its intercept is the log of the seen over the predicted risk at the horizon',
}

export function describeCalibration({ targets, test, level }: Description): string {
  const scales = new Set(
    targets.map(({ task }) => calibrationScales[task] ?? 'the log odds of each predicted chance'),
  )
  return `On the ${testWords[test].row}s, with ${formatPercent(level)} intervals. The target is regressed on ${[...scales].join(', or ')}. A slope under 1 means that the predictions are too extreme. An intercept over 0, at a slope of 1, means that they are too low.`
}
