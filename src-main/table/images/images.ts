import type { ImageShape } from '../../../src-shared/wrapping.ts'

/** Images of one size, one after another, each row by row with its channels together (NHWC), from 0 to 255. */
export interface Images extends ImageShape {
  pixels: Uint8Array | Float32Array
}

export const valuesPerImage = ({ width, height, channels }: ImageShape): number => width * height * channels

export function imageAt(images: Images, index: number): Images['pixels'] {
  const size = valuesPerImage(images)
  return images.pixels.subarray(index * size, (index + 1) * size)
}

export const describeShape = ({ width, height, channels }: ImageShape): string =>
  `${height}×${width}${channels === 1 ? '' : `×${channels}`}`

/** For each cell of a line cut into `to` cells, the share that each of its `from` pixels has in it. */
function overlaps(from: number, to: number): { pixel: number; share: number }[][] {
  const span = from / to
  return Array.from({ length: to }, (_, cell) => {
    const [start, end] = [(cell * from) / to, ((cell + 1) * from) / to]
    return Array.from({ length: Math.ceil(end) - Math.floor(start) }, (_, offset) => {
      const pixel = Math.floor(start) + offset
      return { pixel, share: (Math.min(end, pixel + 1) - Math.max(start, pixel)) / span }
    })
  })
}

/** Stretches an image to another size. Each new pixel is the mean of the area that it covers. */
export function resize(
  pixels: ArrayLike<number>,
  from: ImageShape,
  { width, height }: Omit<ImageShape, 'channels'>,
): Float64Array {
  const { channels } = from
  const lineLength = from.width * channels
  const resized = new Float64Array(width * height * channels)
  const across = overlaps(from.width, width)
  const line = new Float64Array(lineLength)
  overlaps(from.height, height).forEach((lines, y) => {
    line.fill(0)
    for (const { pixel, share } of lines)
      for (let i = 0; i < lineLength; i++) line[i] += share * pixels[pixel * lineLength + i]
    for (let x = 0; x < width; x++)
      for (const { pixel, share } of across[x])
        for (let channel = 0; channel < channels; channel++)
          resized[(y * width + x) * channels + channel] += share * line[pixel * channels + channel]
  })
  return resized
}
