import { badModel } from '../../src-shared/errors.ts'
import type { ImageShape, Wrapping } from '../../src-shared/wrapping.ts'
import { product } from '../compute/statistics.ts'
import { describeShape, valuesPerImage } from '../table/images/images.ts'
import { type Signature } from './runtime.ts'

export interface Layout {
  /** The model's input with no axis left open. */
  shape: number[] | null
  image: (ImageShape & { channelsFirst: boolean }) | null
}

const mostChannels = 4

export const takesImage = ({ shape }: Signature): boolean => shape?.length === 3

function channelsComeFirst([first, , last]: (number | null)[], { channels, image }: Wrapping): boolean {
  if (channels) return channels === 'first'
  const mayBeChannels = (side: number | null) =>
    side !== null && (image ? side === image.channels : side <= mostChannels)
  if (mayBeChannels(first) !== mayBeChannels(last)) return mayBeChannels(first)
  // With one channel, both orders are the same.
  if (first === 1 && last === 1) return true
  throw badModel(
    "The model's input does not show where an image's channels go: say whether they come first or last.",
  )
}

/** Fills the axes that the model leaves open, from `count` columns or the size of the images that are given. */
export function layoutOf(
  { shape }: Signature,
  wrapping: Wrapping,
  count: number,
  folder: ImageShape | null,
): Layout {
  const given = wrapping.image ?? folder
  if (shape?.length === 3) {
    const channelsFirst = channelsComeFirst(shape, wrapping)
    const [height, width, depth] = channelsFirst ? [shape[1], shape[2], shape[0]] : shape
    const channels = depth ?? given?.channels ?? 1
    const side = Math.sqrt(count / channels)
    const image = { height: height ?? given?.height ?? side, width: width ?? given?.width ?? side, channels }
    if (!Number.isInteger(image.height) || !Number.isInteger(image.width))
      throw badModel(
        `The model takes images of any size, and ${count} columns make no square one: give the images' height and width.`,
      )
    if (wrapping.image && !folder && describeShape(wrapping.image) !== describeShape(image))
      throw badModel(
        `The model takes images of ${describeShape(image)}, not ${describeShape(wrapping.image)}: give that size.`,
      )
    const sides = [image.height, image.width]
    return {
      shape: channelsFirst ? [channels, ...sides] : [...sides, channels],
      image: { ...image, channelsFirst },
    }
  }
  const image = given && { ...given, channelsFirst: wrapping.channels === 'first' }
  if (!shape) return { shape, image }
  const fixed = product(shape.map((side) => side ?? 1))
  const open = shape.filter((side) => side === null).length
  const size = given ? valuesPerImage(given) : count
  if (open === 2 && shape.length === 2 && given?.channels === 1)
    return { shape: [given.height, given.width], image }
  if (open > 1 || (open === 1 && size % fixed !== 0))
    throw badModel(
      `The model's input has the shape ${shape.map((side) => side ?? 'any').join(' × ')}, which ${size} columns do not settle: export it with fixed sizes.`,
    )
  if (folder && open === 0 && fixed !== size)
    throw badModel(
      `The model takes ${fixed} numbers, but an image of ${describeShape(given ?? folder)} has ${size}: give the size that it was trained on.`,
    )
  return { shape: shape.map((side) => side ?? size / fixed), image }
}

/** The image that a model's pixel columns make, where it was said or the model's input shows it. */
export function imageShapeOf(shape: number[] | null, wrapping: Wrapping): ImageShape | null {
  if (wrapping.image) return wrapping.image
  // Keras takes a grey image without an axis of channels. A square tells it from a series of measurements.
  if (shape?.length === 2 && shape[0] === shape[1] && shape[0] > mostChannels)
    return { height: shape[0], width: shape[1], channels: 1 }
  if (shape?.length !== 3) return null
  const [height, width, channels] = channelsComeFirst(shape, wrapping)
    ? [shape[1], shape[2], shape[0]]
    : shape
  return { height, width, channels }
}

/** Pixel columns, which keep a pixel's channels together, in the order of a model that takes channels first. */
export function planesFirst<Item>(pixels: Item[], { channels }: ImageShape): Item[] {
  const area = pixels.length / channels
  return pixels.map((_, place) => pixels[(place % area) * channels + Math.floor(place / area)])
}
