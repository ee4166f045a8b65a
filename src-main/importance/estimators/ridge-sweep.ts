// Exact out-of-fold Shapley effects for a learner whose subsets follow from a few matrices.
import { fingerprint } from '../../compute/fingerprint.ts'
import { addScaled } from '../../compute/matrices.ts'
import { highest, range, sum } from '../../compute/statistics.ts'
import { without } from '../../compute/without.ts'
import { defineTask } from '../../compute/worker-task.ts'
import type { ClosedForm, Moments } from '../../learners/learner.ts'
import type { Fold } from '../../table/splits.ts'
import { baselineErrors, errorsOf, type ErrorSource, type Sweep } from '../estimator.ts'
import { shapleyWeights } from '../shapley-weights.ts'
import { sumErrors, type Branch } from './ridge-walk.ts'

/** In one task, so that progress moves. */
const mostOpenVariables = 16
const millisecondsPerEntry = 3e-6

export const sweepBranch = defineTask(
  'importance.sweepBranch',
  (byFold: Moments[], { fold, ...branch }: Branch & { fold: number }) => sumErrors(byFold[fold], branch),
)

/** The entries that one fold's walk works out, were its variables the widest. */
function entriesOf(widths: number[], count: number): number {
  const widest = widths.toSorted((a, b) => b - a).slice(0, count)
  return sum(widest.map((width, depth) => 2 ** depth * width * (10 + sum(widest.slice(depth)) ** 2 / 2)))
}

/** With fewer training rows, the penalties matter too much for one set of them to serve every subset. */
export const rowsToSweep = ({ widths }: ClosedForm): number => Math.max(50 * highest(widths), 5 * sum(widths))

/**
 * The sets within one variable of none or of all are refitted, with penalties tuned for them. So the effects sum to the
 * same v(all) as the other indices rest on.
 */
export function ridgeSweep(
  source: ErrorSource,
  folds: readonly Fold[],
  { widths, moments }: ClosedForm,
): Sweep {
  return {
    orders: 8,
    cost: (count) => millisecondsPerEntry * folds.length * entriesOf(widths, count),
    async effects(variables, run) {
      const count = variables.length
      const weights = shapleyWeights(count)
      const between = (factorAt: (size: number) => number) =>
        range(count + 1).map((size) => (size > 1 && size < count - 1 ? factorAt(size) : 0))
      const factors = {
        inside: between((size) => -weights[size - 1]),
        outside: between((size) => weights[size]),
      }
      const stage = 'Exact Shapley effects'
      const depth = Math.max(count - mostOpenVariables, 0)
      const sums = new Float64Array(count)
      let byFold: Moments[] | undefined
      for (const branch of range(2 ** depth)) {
        run.progress({ stage, done: branch, total: 2 ** depth })
        const key = fingerprint(
          'ridge-sweep',
          variables.map((one) => source.key([one])),
          branch,
        )
        let found = run.cache.get(key)
        if (!found) {
          const held = (byFold ??= await moments(folds, variables, run))
          const decided = range(depth).map((bit) => (branch & (1 << bit)) > 0)
          const parts = await Promise.all(
            folds.map((_, fold) =>
              run.pool.run(sweepBranch, held, { fold, decided, ...factors }, run.signal),
            ),
          )
          run.cache.set(key, (found = sums.map((_, place) => sum(parts.map((part) => part[place])))))
        }
        addScaled(sums, found, 1)
      }

      const ends = [[], ...variables.flatMap((one) => [[one], without(variables, [one])]), variables]
      for (const [index, errors] of (await errorsOf(source, ends, run)).entries()) {
        const size = ends[index].length
        variables.forEach((variable, place) => {
          sums[place] += sum(errors) * (ends[index].includes(variable) ? -weights[size - 1] : weights[size])
        })
      }
      const baseline = sum(await baselineErrors(source, run))
      return sums.map((gain) => gain / baseline)
    },
  }
}
