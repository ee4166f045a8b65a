import exifr from 'exifr'
import jpeg from 'jpeg-js'
import { PNG, type PNGWithMetadata } from 'pngjs'
import { badFile, messageOf } from '../../../src-shared/errors.ts'
import type { ImageShape } from '../../../src-shared/wrapping.ts'
import type { Images } from './images.ts'

const pngSignature = Buffer.from('\x89PNG', 'latin1')

/** pngjs turns the one colour that a file marks as transparent to black. */
function readPng(bytes: Buffer): PNGWithMetadata {
  const png: PNGWithMetadata & { transColor?: number[] } = PNG.sync.read(bytes)
  const { data, depth, transColor } = png
  if (!transColor) return png
  const colour = [0, 1, 2].map((channel) =>
    Math.round((255 * transColor[channel % transColor.length]) / (2 ** depth - 1)),
  )
  for (let at = 0; at < data.length; at += 4) if (data[at + 3] === 0) data.set(colour, at)
  return png
}

const adobeSegment = Buffer.from('\xFF\xEE\x00\x0EAdobe', 'latin1')

/** jpeg-js takes three channels for YCbCr, even where the last byte of Adobe's segment says that they are RGB. */
function readJpeg(bytes: Buffer) {
  const adobe = bytes.lastIndexOf(adobeSegment)
  const colorTransform = adobe >= 0 && bytes[adobe + 15] === 0 ? false : undefined
  return jpeg.decode(bytes, { useTArray: true, tolerantDecoding: false, colorTransform })
}

/** Drops the alpha channel, and turns the image as its Exif `orientation` says. */
function upright(
  { width, height, data }: { width: number; height: number; data: Uint8Array },
  orientation: number,
): Images {
  const isTransposed = [5, 6, 7, 8].includes(orientation)
  const [fromRight, fromBottom] = [[2, 3, 7, 8].includes(orientation), [3, 4, 6, 7].includes(orientation)]
  const pixels = new Uint8Array(width * height * 3)
  for (let pixel = 0; pixel < width * height; pixel++) {
    const x = fromRight ? width - 1 - (pixel % width) : pixel % width
    const y = fromBottom ? height - 1 - Math.floor(pixel / width) : Math.floor(pixel / width)
    const place = isTransposed ? x * height + y : y * width + x
    for (let channel = 0; channel < 3; channel++) pixels[3 * place + channel] = data[4 * pixel + channel]
  }
  return { ...(isTransposed ? { width: height, height: width } : { width, height }), channels: 3, pixels }
}

/** As red, green and blue, the way up that a viewer shows it. Transparency is ignored. */
export async function decodeImage(bytes: Buffer, name: string): Promise<Images> {
  try {
    const stored = bytes.subarray(0, pngSignature.length).equals(pngSignature)
      ? readPng(bytes)
      : readJpeg(bytes)
    return upright(stored, (await exifr.orientation(bytes)) ?? 1)
  } catch (error) {
    throw badFile(
      `"${name}" cannot be read as a PNG or JPEG image (${messageOf(error)}): save it again, or take it out of the folder.`,
    )
  }
}

/** `levels` run from 0 to 255. An image of other than three channels is drawn in grey, from its first. */
export function encodePng(levels: ArrayLike<number>, { width, height, channels }: ImageShape): Buffer {
  const png = new PNG({ width, height })
  const rgba = Uint8ClampedArray.from({ length: width * height * 4 }, (_, place) =>
    place % 4 === 3 ? 255 : levels[(place >> 2) * channels + (channels === 3 ? place % 4 : 0)],
  )
  png.data = Buffer.from(rgba.buffer)
  return PNG.sync.write(png)
}
