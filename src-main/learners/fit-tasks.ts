import { defineTask } from '../compute/worker-task.ts'
import type { Method } from './method.ts'
import type { Sample } from './sample.ts'
import { defaultBoosting } from './trees/boosting-settings.ts'

/** Loaded in the worker, so that the engine's main thread never compiles the kernel. */
const methods = {
  linear: async () => (await import('./linear/linear.ts')).linear,
  mlp: async () => (await import('./mlp/mlp.ts')).mlp,
  tree: async () => (await import('./trees/bagged.ts')).singleTree,
  forest: async () => {
    const { forestWith, forestSettings } = await import('./trees/bagged.ts')
    return forestWith(forestSettings)
  },
  boosted: async () => {
    const { boostedWith } = await import('./trees/boosted.ts')
    return boostedWith(defaultBoosting)
  },
} satisfies Record<string, () => Promise<Method>>

export type BuiltInName = keyof typeof methods

export interface FoldJob {
  learner: BuiltInName
  fold: number
  featureSets: number[][]
  seed: number
}

export const predictFoldTask = defineTask(
  'learners.predictFold',
  async (samples: Sample[], { learner, fold, featureSets, seed }: FoldJob) => {
    const method = await methods[learner]()
    return featureSets.map((features) => method.predict(samples[fold], features, seed))
  },
)

export const fitTask = defineTask(
  'learners.fit',
  async (
    sample: Sample,
    { learner, features, seed }: { learner: BuiltInName; features: number[]; seed: number },
  ) => (await methods[learner]()).fit(sample, features, seed),
)
