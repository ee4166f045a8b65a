// TEMPORARY
export * from '../../../src-shared/scoring/row-scores.ts'
