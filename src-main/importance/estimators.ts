import type { MethodSetup } from '../../src-shared/setup.ts'
import type { Learner } from '../models/learner.ts'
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
export const createEstimator = (
  data: Dataset,
  method: MethodSetup,
  learner: Learner,
  seed: number,
): Estimator => makers[method.estimator]({ data, method, seed }, learner)
