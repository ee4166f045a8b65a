interface EstimatorRecord {
  label: string
  description: string
  /** Raise it with any change to the figures, so that saved results are marked as made by an earlier method. */
  version: number
  /** Whether its figures depend on the learner and the folds. */
  refits: boolean
  /** What it can find, for a sentence that says none was found. */
  finds: string
}

export const estimatorCatalog = {
  learner: {
    label: 'Refitting the learner',
    description: 'Suits any table, and foretells the real loss best.',
    version: 1,
    refits: true,
    finds: 'signal',
  },
  groups: {
    label: 'Grouping equal rows',
    description: 'No model. Needs discrete columns and repeated rows.',
    version: 1,
    refits: false,
    finds: 'signal',
  },
  neighbours: {
    label: 'Nearest neighbours',
    description: 'No model. Only for a few columns.',
    version: 1,
    refits: false,
    finds: 'signal',
  },
  linear: {
    label: 'Least squares',
    description: 'Instant, but sees only straight lines.',
    version: 1,
    refits: false,
    finds: 'straight-line signal',
  },
} satisfies Record<string, EstimatorRecord>

export type EstimatorName = keyof typeof estimatorCatalog

// TEMPORARY
export const estimatorLabels = Object.fromEntries(
  Object.entries(estimatorCatalog).map(([name, { label }]) => [name, label]),
) as Record<EstimatorName, string>
