import { amountConstants } from '../../src-main/targets/deviance.ts'

export const countTarget = (values, exposure) => ({
  task: 'count',
  classes: null,
  values,
  ...(exposure && { extras: { exposure } }),
})

export const amountTarget = (values) => ({
  task: 'amount',
  classes: null,
  values,
  constants: amountConstants(values),
})

export const gradeTarget = (classes, values) => ({
  task: 'ordinal',
  classes,
  values,
})
