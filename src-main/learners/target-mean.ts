// TEMPORARY
export { guessFrom as meanOfTarget } from '../targets/kinds.ts'
