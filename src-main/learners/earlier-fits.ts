import type { FoldFit } from './method.ts'

interface EarlierFit<Fit> {
  features: ReadonlySet<number>
  touched: readonly number[]
  settings: string
  fit: Fit
}

const mostFits = 1024
const mostNumbers = 1_500_000

/**
 * One fold's recent fits. A fit that never touched some of its features is, bit for bit, also the fit without them,
 * as long as the settings are the same.
 */
export class EarlierFits<Fit extends FoldFit> {
  /** Most recently used last. */
  #fits: EarlierFit<Fit>[] = []

  find(features: readonly number[], settings: string): Fit | undefined {
    const wanted = new Set(features)
    const place = this.#fits.findLastIndex(
      (fit) =>
        fit.features.size >= features.length &&
        fit.touched.every((feature) => wanted.has(feature)) &&
        features.every((feature) => fit.features.has(feature)) &&
        fit.settings === settings,
    )
    if (place < 0) return undefined
    const [found] = this.#fits.splice(place, 1)
    this.#fits.push(found)
    return found.fit
  }

  add(features: readonly number[], settings: string, fit: Fit): void {
    const { predictions, touched } = fit
    if (!touched) return
    this.#fits.push({ features: new Set(features), settings, touched, fit })
    const numbersEach = predictions.length + 4 * features.length
    if (this.#fits.length > Math.min(mostFits, Math.max(1, mostNumbers / numbersEach))) this.#fits.shift()
  }
}
