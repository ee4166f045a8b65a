import { blockGrid, outputCount } from './architectures.ts'
import type { Problem, UnetArchitecture } from './types.ts'

/** Stands in a row of targets for an output that the loss leaves out. */
export const leftOut = -1

/** What a network is run on. Prediction has no targets. */
export type Examples = Pick<Problem, 'architecture' | 'loss' | 'inputs'> &
  Partial<Pick<Problem, 'targets' | 'rowWeights'>>

/** Writes a row's targets as the loss takes them, and returns their entropy, which turns cross-entropy into KL. */
export function writeTargets(
  { architecture, loss, inputs, targets }: Examples,
  row: number,
  into: Float32Array,
  at: number,
): number {
  const outputs = outputCount(architecture)
  const start = row * outputs
  const padded = architecture.kind === 'sequence'
  let total = 0
  for (let i = 0; i < outputs; i++) {
    const absent = inputs.support?.[start + i] === 0 || (padded && inputs.values[start + i] === 0)
    const target = targets ? targets[start + i] : 0
    into[at + i] = absent && loss === 'kl' ? leftOut : target
    if (!absent) total += target
  }
  if (loss === 'squared' || !targets) return 0
  let entropy = 0
  for (let i = at; i < at + outputs; i++) {
    // A row with nothing to share out teaches nothing.
    if (total === 0) into[i] = leftOut
    else if (into[i] > 0) {
      const share = (into[i] /= total)
      entropy -= share * Math.log(share)
    }
  }
  return entropy
}

/** Writes an image block by block, so that each block's pixels are the channels of one cell. */
export function writeBlocks(
  architecture: UnetArchitecture,
  images: Float32Array,
  row: number,
  into: Float32Array,
  at: number,
): void {
  const { height, width, channels, block } = architecture
  const grid = blockGrid(architecture)
  into.fill(0, at, at + grid.height * grid.width * grid.channels)
  let from = row * height * width * channels
  for (let y = 0; y < height; y++) {
    const line = at + Math.floor(y / block) * grid.width * grid.channels + (y % block) * block * channels
    for (let left = 0, to = line; left < width; left += block, to += grid.channels) {
      const count = Math.min(block, width - left) * channels
      for (let i = 0; i < count; i++) into[to + i] = images[from++]
    }
  }
}
