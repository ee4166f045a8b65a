import type { ExplainerName, LossName } from './api/cxplain.ts'

export const explainCaveat =
  'Importance here is about the model, not about cause in the world, and it does not forecast the loss after refitting without a column.'

export const explainerLabels: Record<ExplainerName, string> = {
  mlp: 'MLP',
  unet: 'U-net',
  sequence: 'Sequence network',
}

export const lossLabels: Record<LossName, string> = {
  'cross-entropy': 'cross-entropy',
  'log-odds': 'log-odds against the true class',
  squared: 'squared error',
  absolute: 'absolute error',
}
