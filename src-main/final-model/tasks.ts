export { calibrate } from './description/calibration.ts'
export { refitUnpenalised } from './description/coefficients.ts'
