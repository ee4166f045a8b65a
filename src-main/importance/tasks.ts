export { countCells, equalRowErrors } from './estimators/equal-rows.ts'
export { countCoefficients, leastSquaresErrors, sweepSubsets } from './estimators/least-squares.ts'
export { neighbourErrors } from './estimators/neighbour-sweep.ts'
export { measureAssociation } from './association.ts'
