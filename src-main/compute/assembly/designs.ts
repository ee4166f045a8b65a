// Float64 passes over the rows of a smooth fit. Nothing is fused, so every processor gives the same digits.
export { logisticLoss, softmaxLoss } from './designs/class-losses'
export { dispersion, tweedieLoss } from './designs/deviance'
export { times, transposedTimes, writeColumns } from './designs/passes'
export { weightedProducts } from './designs/products'
export { addBlock, begin, scratch, splitPositions } from './designs/table'
