// TEMPORARY
export { diagnose } from '../../targets/kinds.ts'
