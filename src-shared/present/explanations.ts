import type { ExplainerName, Explanation, LossName, Predicted } from '../api/cxplain.ts'
import { capitalise, formatIndex, formatNumber } from '../format.ts'

export const explainCaveat =
  'Importance here is about the model, not about cause in the world, and it does not forecast the loss after refitting without a column.'

export const explainerLabels: Record<ExplainerName, string> = {
  mlp: 'MLP',
  unet: 'U-net',
  sequence: 'Sequence network',
}

export const lossLabels: Record<LossName, string> = {
  'cross-entropy': 'cross-entropy',
  'log-odds': 'log-odds',
  squared: 'squared error',
  own: 'the target’s own loss',
  absolute: 'absolute error',
}

export const describeMasking = ({ mask, joint, loss, against }: Explanation): string =>
  `${mask}${joint ? ', with joint targets' : ''}. Loss: ${lossLabels[loss]}, against ${against === 'label' ? 'the label, as in the paper' : 'the model’s own answer'}.`

export const describeTargets = (explanation: Explanation): string =>
  `Model: ${explanation.model}. Mask: ${describeMasking(explanation)}`

export const describePrediction = ({ changeIn }: Explanation, { class: name, value }: Predicted): string =>
  name === null
    ? `${capitalise(changeIn)} is ${formatNumber(value)}.`
    : `The likeliest class is ${name}, with a probability of ${formatIndex(value)}.`
