import { Pool } from '../../src-main/compute/pool.ts'
import { range } from '../../src-main/compute/statistics.ts'
import { createEstimator } from '../../src-main/importance/estimators.ts'
import { shapleyEffects } from '../../src-main/importance/shapley.ts'
import { learnerNamed } from '../../src-main/learners/learners.ts'
import { defaultSetup } from '../../src-shared/setup.ts'
import { ishigamiWorld } from '../../test/support/known-indices.ts'
import { createRun } from '../../test/support/run.ts'
import { timed } from './timing.ts'

export const sweepTable = (rows = 2000, columns = 12) =>
  ishigamiWorld({ idle: columns - 3, noise: 1 }).draw(rows, 1)

/** Exact Shapley effects by neighbours, from an empty cache and with new threads. */
export async function timeNeighbourSweep(data, { backend = 'cpu', threads = undefined } = {}) {
  const method = { ...defaultSetup, estimator: 'neighbours', shapley: 'exact' }
  const run = createRun({ pool: new Pool(threads), backend })
  const { result, ...times } = await timed(() =>
    shapleyEffects(
      createEstimator(data, method, learnerNamed('boosted'), 0),
      range(data.variables.length),
      run,
    ),
  )
  await run.pool.close()
  if (run.notices.length > 0) throw new Error(run.notices.join(' '))
  return { effects: result.effects.map(({ value }) => value), ...times }
}
