import type { Run } from '../compute/run.ts'
import { sum } from '../compute/statistics.ts'
import type { Subset } from '../learners/learner.ts'
import { errorsOf, type ErrorSource, type Estimator } from './estimator.ts'

/** A variable joins `before`, which gives `after`. */
export interface Step {
  before: Subset
  after: Subset
  /** Which of a sample's draws it belongs to. Without it, the step is scored on every row. */
  draw?: number
}

/**
 * The errors that each step saves, by block of rows. On a long table the luck of the draws far outweighs that of the
 * rows, so the draws take turns among the folds, and each is fitted and scored in one alone.
 */
export async function gainsOf(
  estimator: Estimator,
  steps: Step[],
  run: Run,
  stage: string,
): Promise<Float64Array[]> {
  const { byFold } = estimator
  const sourceOf = ({ draw }: Step): ErrorSource =>
    byFold && draw !== undefined ? byFold[draw % byFold.length] : estimator
  const nameOf = (subset: Subset) => subset.toSorted((a, b) => a - b).join()
  const groups = [...Map.groupBy(steps, sourceOf)]
  const [done, total] = [groups.map(() => 0), groups.map(() => 0)]
  const gains = new Map<Step, Float64Array>()
  await Promise.all(
    groups.map(async ([source, own], group) => {
      const visited = own.flatMap(({ before, after }) => [before, after])
      const distinct = new Map(visited.map((subset) => [nameOf(subset), subset]))
      const progress: Run['progress'] = (part) => {
        ;[done[group], total[group]] = [part.done, part.total]
        run.progress({ stage, done: sum(done), total: sum(total) })
      }
      const errors = await errorsOf(source, [...distinct.values()], { ...run, progress }, { stage })
      const byName = new Map([...distinct.keys()].map((name, index) => [name, errors[index]]))
      for (const step of own) {
        const [before, after] = [step.before, step.after].map(
          (subset) => byName.get(nameOf(subset)) as Float64Array,
        )
        gains.set(
          step,
          before.map((error, block) => error - after[block]),
        )
      }
    }),
  )
  return steps.map((step) => gains.get(step) as Float64Array)
}
