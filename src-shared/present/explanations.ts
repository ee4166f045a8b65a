import type { ExplainerName, Explanation, LossName } from '../api/cxplain.ts'
import { formatNumber } from '../format.ts'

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
  own: 'The target’s own loss',
  absolute: 'absolute error',
}

export const describeTargets = ({ model, mask, loss, settings }: Explanation): string =>
  `Model: ${model}. Mask: ${mask}${settings.joint ? ', with joint targets' : ''}. Loss: ${lossLabels[loss]}.`

export const formatChange = (change: number): string =>
  `${change > 0 ? '+' : ''}${formatNumber(Number(change.toPrecision(3)))}`
