export { fitTask, predictFoldTask } from './fit-tasks.ts'
export { predictTask } from './fitted-model.ts'
export { permutationTask } from './permutation-loss.ts'
