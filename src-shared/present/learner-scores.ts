import type { Blend, LearnerScores } from '../api/learner-scores.ts'
import { learnerCatalog } from '../catalog/learners.ts'
import { metricLabel } from '../catalog/metrics.ts'
import { countOf, formatList, formatPercent, formatWholePercent } from '../format.ts'
import { scoreCell, type TextTable } from './tables.ts'

const labelOf = ({ learner, isPlain }: Omit<Blend[number], 'weight'>) =>
  learnerCatalog[learner].label + (isPlain ? ' with no link' : '')

export const describeBlend = (blend: Blend): string =>
  `The model of the kept columns blends ${formatList(
    blend.map((member) => `${labelOf(member).toLowerCase()} (${formatWholePercent(member.weight)})`),
  )}.`

export const describeLearnerScores = ({ rows, level }: LearnerScores): string =>
  `With every column, out of fold on ${countOf(rows, 'working row')}, with ${formatPercent(level)} intervals. The gap to the blend is paired, row by row.`

export const learnerScoresTable = ({ task, metrics, learners, blend }: LearnerScores): TextTable => ({
  headings: [
    'Learner',
    ...metrics.map((metric) => metricLabel(metric, task)),
    `Behind the blend, in ${metricLabel(metrics[0], task)}`,
    'Weight in the blend',
  ],
  rows: learners.map(({ learner, isPlain, scores, behindBlend }) => {
    const member = blend.find((one) => one.learner === learner && one.isPlain === isPlain)
    return [
      labelOf({ learner, isPlain }),
      ...metrics.map((metric, at) => scoreCell(metric, scores[at])),
      scoreCell(metrics[0], behindBlend),
      member ? formatWholePercent(member.weight) : '–',
    ]
  }),
})
