import type { Progress } from '../../src-shared/api/events.ts'
import type { Run } from '../compute/run.ts'

/** About three learners in five folds, twice. A unit that took fewer was lucky with earlier fits. */
const usualPieces = 30
const unnamedWork: Progress = { stage: 'Working', done: 0, total: 1 }

/**
 * A run whose progress also moves within a unit of work, with each piece of it that ends: a task of the pool, or a result
 * for the cache. A unit is expected to take as many pieces as the last one did, for its size.
 */
export function countingPieces(run: Run): Run {
  let unit: Progress | null = null
  let [expected, finished, waiting, share] = [usualPieces, 0, 0, 0]

  function progress(next: Progress): void {
    const gone = next.stage === unit?.stage ? next.done - unit.done : NaN
    if (gone !== 0) {
      expected = gone > 0 ? (Math.max(finished, usualPieces) * (next.size ?? 1)) / gone : usualPieces
      finished = share = 0
    }
    unit = next
    report(unit)
  }

  const report = (of: Progress) =>
    run.progress({ ...of, partial: share * Math.min(of.size ?? 1, of.total - of.done) })

  function count(): void {
    if (!unit) return
    // A unit that outlasts what was expected slows the bar, and never stops it.
    const left = Math.max(expected - ++finished, waiting, finished / 4)
    share += (1 - share) / (left + 1)
    report(unit)
  }

  return {
    ...run,
    progress,
    cache: {
      get: (key) => run.cache.get(key),
      set(key, values) {
        run.cache.set(key, values)
        count()
      },
    },
    pool: {
      size: run.pool.size,
      async run(task, context, input, signal) {
        waiting++
        const output = await run.pool.run(task, context, input, signal).finally(() => waiting--)
        if (waiting > 0 && (!unit || unit.done >= unit.total)) progress(unnamedWork)
        count()
        return output
      },
    },
  }
}
