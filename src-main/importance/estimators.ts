import { estimatorCatalog } from '../../src-shared/catalog/estimators.ts'
import { requireTask } from '../../src-shared/catalog/targets.ts'
import { badSetup } from '../../src-shared/errors.ts'
import { message, remedy } from '../../src-shared/message.ts'
import type { MethodSetup } from '../../src-shared/setup.ts'
import type { Learner } from '../learners/learner.ts'
import type { Dataset } from '../table/dataset.ts'
import type { Estimator } from './estimator.ts'
import { equalRowsEstimator } from './estimators/equal-rows.ts'
import { leastSquaresEstimator } from './estimators/least-squares.ts'
import { neighboursEstimator } from './estimators/neighbours.ts'
import { refittedEstimator } from './estimators/refitted.ts'

const makers = {
  learner: refittedEstimator,
  groups: equalRowsEstimator,
  neighbours: neighboursEstimator,
  linear: leastSquaresEstimator,
}

/** Throws, saying why, where the method does not suit the table. Keep one for a dataset: workers' state goes with it. */
export function createEstimator(
  data: Dataset,
  method: MethodSetup,
  learner: Learner,
  seed: number,
): Estimator {
  requireTask(estimatorCatalog[method.estimator], data.target)
  if (data.variables.length > 0) return makers[method.estimator]({ data, method, seed }, learner)
  throw badSetup(
    message`No column is left to predict the target from: ignore fewer, or put back one that was left out[ (${remedy('include-column')})].`,
  )
}
