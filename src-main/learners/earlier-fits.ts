import type { FoldFit } from './method.ts'

interface EarlierFit extends Required<FoldFit> {
  features: ReadonlySet<number>
  settings: string
}

const mostFits = 1024
const mostNumbers = 1_500_000

/**
 * One fold's recent fits. A fit that never touched some of its features is, bit for bit, also the fit without them,
 * as long as the settings are the same.
 */
export class EarlierFits {
  /** Most recently used last. */
  #fits: EarlierFit[] = []

  find(features: readonly number[], settings: string): Float64Array | undefined {
    const wanted = new Set(features)
    const place = this.#fits.findLastIndex(
      (fit) =>
        fit.features.size >= features.length &&
        fit.touched.every((feature) => wanted.has(feature)) &&
        features.every((feature) => fit.features.has(feature)) &&
        fit.settings === settings,
    )
    if (place < 0) return undefined
    const [fit] = this.#fits.splice(place, 1)
    this.#fits.push(fit)
    return fit.predictions
  }

  add(features: readonly number[], settings: string, { predictions, touched }: FoldFit): void {
    if (!touched) return
    this.#fits.push({ features: new Set(features), settings, predictions, touched })
    const numbersEach = predictions.length + 4 * features.length
    if (this.#fits.length > Math.min(mostFits, Math.max(1, mostNumbers / numbersEach))) this.#fits.shift()
  }
}
