// TEMPORARY
export { score, scoreRows, standardisedAccuracy, majorityBaseline, type ScoreOptions } from '../scores.ts'
export { rowLosses as squaredErrors } from '../../targets/kinds.ts'
export { recalls } from '../../../src-shared/scoring/classes.ts'
export type { Measure } from '../../../src-shared/catalog/metrics.ts'
