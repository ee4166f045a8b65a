import { namesIn } from './names.ts'
import { targetCatalog, type Task } from './targets.ts'

interface LearnerRecord {
  label: string
  /** One line, for the Model screen. */
  description: string
  /** How it treats a gap, for the report. */
  gaps: string
  tasks: readonly Task[]
  /** Whether its fitted model can be written as ONNX. */
  exports: boolean
  /** Whether it can be held to monotone constraints. */
  takesDirections?: boolean
  /** Its path is ordered by total indices that one fit gives, not by a refit without each column. */
  ordersFromFit?: boolean
  /** It is fitted by the analyst's own program, so it needs a wrapped command and is never run unasked. */
  isExternal?: boolean
}

const everyTask = namesIn(targetCatalog)

const smoothGaps = 'A gap has a coefficient of its own; in a column that had none, it counts as the average.'
const treeGaps =
  'Each split of a tree learns which way gaps go; where it saw none, they follow most of the rows.'

const learners = {
  auto: {
    label: 'Automatic blend',
    description: 'Linear, additive and boosted, weighted as the folds favour.',
    gaps: `${smoothGaps} ${treeGaps}`,
    tasks: everyTask,
    exports: true,
    takesDirections: true,
    ordersFromFit: true,
  },
  boosted: {
    label: 'Boosted trees',
    description: 'Finds steps and interactions. Best with many rows.',
    gaps: treeGaps,
    tasks: everyTask,
    exports: true,
    takesDirections: true,
  },
  forest: {
    label: 'Random forest',
    description: 'Steady on small, wide or noisy tables.',
    gaps: treeGaps,
    tasks: ['regression', 'classification', 'several'],
    exports: true,
  },
  tree: {
    label: 'Decision tree',
    description: 'One set of rules that you can read. Less accurate.',
    gaps: treeGaps,
    tasks: ['regression', 'classification', 'several'],
    exports: true,
  },
  linear: {
    label: 'Linear model',
    description: 'For when the final model is a straight line.',
    gaps: smoothGaps,
    tasks: everyTask,
    exports: true,
    takesDirections: true,
    ordersFromFit: true,
  },
  additive: {
    label: 'Additive model',
    description: 'A smooth curve for each column, added up.',
    gaps: smoothGaps,
    tasks: everyTask,
    exports: true,
    takesDirections: true,
    ordersFromFit: true,
  },
  mlp: {
    label: 'Neural network',
    description: 'For smooth effects and many rows. The slowest.',
    gaps: 'A gap is an input of its own, and a missing number counts as the mean.',
    tasks: ['regression', 'classification', 'several'],
    exports: false,
  },
  wrapped: {
    label: 'Your own pipeline',
    description: 'Refits your command’s model.',
    gaps: 'Gaps are passed on to your pipeline, which treats them in its own way.',
    tasks: ['regression', 'classification'],
    exports: false,
    isExternal: true,
  },
} satisfies Record<string, LearnerRecord>

type LearnerName = keyof typeof learners

/** Each has a folder of its name in src-main/learners. */
export const learnerCatalog: Record<LearnerName, LearnerRecord> = learners

export const exportingLearners = namesIn(learnerCatalog).filter((name) => learnerCatalog[name].exports)
export const constrainedLearners = namesIn(learnerCatalog).filter(
  (name) => learnerCatalog[name].takesDirections,
)

/** Those that can fit the kept columns in place of the project's learner, the simplest last. */
export const simplerLearners = ['additive', 'linear'] as const

export const simplerThan = (learner: LearnerName) =>
  simplerLearners.slice(simplerLearners.findIndex((name) => name === learner) + 1)

/** Where a total index that needs no refit comes from. */
export const totalSources = { smooth: 'Smooth fit', trees: 'Boosted trees' }
export type TotalSource = keyof typeof totalSources
