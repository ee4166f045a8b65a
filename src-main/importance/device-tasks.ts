export { neighbourErrorsOnGpu } from './estimators/neighbour-shader.ts'
