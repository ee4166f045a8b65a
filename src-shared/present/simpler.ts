import type { SimplerCosts, SimplerLearner } from '../api/simpler.ts'
import { learnerCatalog } from '../catalog/learners.ts'
import { metricFormat, metricLabel } from '../catalog/metrics.ts'
import { formatPercent } from '../format.ts'
import type { LearnerName } from '../setup.ts'
import { scoreCell, type TextTable } from './tables.ts'

export const simplerTitle = 'What a simpler model costs'

export const describeSimplerCosts = ({ level }: SimplerCosts): string =>
  `With the kept columns, out of fold in the working rows, with ${formatPercent(level)} intervals. The loss is paired; below 0 it is a gain.`

export const simplerTable = ({ task, metric, learner, score, simpler }: SimplerCosts): TextTable => ({
  headings: ['Learner', metricLabel(metric, task), 'Loss'],
  rows: [{ learner, score, loss: null }, ...simpler].map((one) => [
    learnerCatalog[one.learner].label,
    metricFormat(metric)(one.score),
    scoreCell(metric, one.loss),
  ]),
})

export const describeTakenLearner = (simpler: SimplerLearner, own: LearnerName): string =>
  `The kept columns are fitted by the ${learnerCatalog[simpler].label.toLowerCase()}, and all the columns by "${learnerCatalog[own].label}", so the loss includes what the simpler learner costs.`
