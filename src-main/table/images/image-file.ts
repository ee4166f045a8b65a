import jpeg from 'jpeg-js'
import { PNG } from 'pngjs'
import { messageOf, WinnowError } from '../../../src-shared/errors.ts'
import type { ImageShape } from '../../../src-shared/wrapping.ts'
import type { Images } from './images.ts'

const pngSignature = Buffer.from('\x89PNG', 'latin1')

/** As red, green and blue. Transparency and a camera's rotation tag are ignored, as they usually are when a model is trained. */
export function decodeImage(bytes: Buffer, name: string): Images {
  try {
    const { width, height, data } = bytes.subarray(0, pngSignature.length).equals(pngSignature)
      ? PNG.sync.read(bytes)
      : jpeg.decode(bytes, { useTArray: true, tolerantDecoding: false })
    const pixels = new Uint8Array(width * height * 3)
    for (let pixel = 0; pixel < width * height; pixel++)
      for (let channel = 0; channel < 3; channel++) pixels[3 * pixel + channel] = data[4 * pixel + channel]
    return { width, height, channels: 3, pixels }
  } catch (error) {
    throw new WinnowError(
      'bad-file',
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
