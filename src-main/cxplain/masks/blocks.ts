import type { MaskName } from '../../../src-shared/api/cxplain.ts'
import { fingerprint } from '../../compute/fingerprint.ts'
import { createRandom, deriveSeed, shuffle } from '../../compute/random.ts'
import { sharedFloat32 } from '../../compute/shared-arrays.ts'
import { valuesPerImage } from '../../table/images/images.ts'
import { blockPlaces, type Pictures } from '../pictures.ts'
import { createScratch } from '../scratch.ts'
import type { Masker } from './masker.ts'
import { atEvenRanks, type Population } from './population.ts'

const sampledImages = 4

/** The images that show through a masked block, one for each draw. */
export function learnBackdrops(
  pictures: Pictures,
  { rows, weightOf, seed }: Population,
  mask: MaskName,
): Float32Array[] {
  const size = valuesPerImage(pictures.shape)
  if (mask === 'zero') return [new Float32Array(size)]
  if (mask === 'sample') {
    const shuffled = shuffle([...rows], createRandom(deriveSeed(seed, 'donors')))
    const donors = atEvenRanks(shuffled, sampledImages, weightOf)
    return donors.map((row) => Float32Array.from(pictures.at(row), (value) => value || 0))
  }
  const totals = new Float64Array(size)
  const weights = new Float64Array(size)
  for (const row of rows) {
    const [pixels, weight] = [pictures.at(row), weightOf(row)]
    for (let i = 0; i < size; i++) {
      if (Number.isNaN(pixels[i])) continue
      totals[i] += weight * pixels[i]
      weights[i] += weight
    }
  }
  return [Float32Array.from(totals, (total, i) => total / (weights[i] || 1))]
}

export function blockMasker(
  pictures: Pictures,
  block: number,
  backdrops: Float32Array[],
  withRegions: boolean,
): Masker {
  const blocks = blockPlaces(pictures.shape, block)
  const size = valuesPerImage(pictures.shape)
  const scratch = createScratch(sharedFloat32)
  return {
    fingerprint: fingerprint(pictures.shape, block, ...backdrops),
    draws: backdrops.length,
    valuesPerRow: size,
    featureCount: () => blocks.length,
    changes(row, feature, draw) {
      const pixels = pictures.at(row)
      return blocks[feature].some((place) => pixels[place] !== backdrops[draw][place])
    },
    build(variants) {
      const pixels = scratch(variants.length * size)
      variants.forEach(({ row, masked, draw }, image) => {
        pixels.set(pictures.at(row), image * size)
        for (const feature of masked)
          for (const place of blocks[feature]) pixels[image * size + place] = backdrops[draw][place]
      })
      return pictures.toColumns({ ...pictures.shape, pixels }, withRegions)
    },
  }
}
