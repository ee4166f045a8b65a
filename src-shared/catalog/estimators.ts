import { namesIn } from './names.ts'
import { targetCatalog, type Task } from './targets.ts'

interface EstimatorRecord {
  label: string
  description: string
  tasks: readonly Task[]
  /** Raise it with any change to the figures, so that saved results are marked as made by an earlier method. */
  version: number
  /** Whether its figures depend on the learner and the folds. */
  refits: boolean
  /** What it can find, for a sentence that says none was found. */
  finds: string
}

const underSquaredError: Task[] = ['regression', 'classification']

export const estimatorCatalog = {
  learner: {
    label: 'Refitting the learner',
    description: 'Suits any table, and predicts the real loss best.',
    tasks: namesIn(targetCatalog),
    version: 2,
    refits: true,
    finds: 'signal',
  },
  groups: {
    label: 'Grouping equal rows',
    description: 'No model. Needs discrete columns and repeated rows.',
    tasks: underSquaredError,
    version: 1,
    refits: false,
    finds: 'signal',
  },
  neighbours: {
    label: 'Nearest neighbours',
    description: 'No model. Only for a few columns.',
    tasks: underSquaredError,
    version: 1,
    refits: false,
    finds: 'signal',
  },
  linear: {
    label: 'Least squares',
    description: 'Instant, but sees only straight lines.',
    tasks: underSquaredError,
    version: 1,
    refits: false,
    finds: 'straight-line signal',
  },
} satisfies Record<string, EstimatorRecord>
