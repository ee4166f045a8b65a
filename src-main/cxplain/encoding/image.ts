import { z } from 'zod'
import { imageShapeSchema, type ImageShape } from '../../../src-shared/wrapping.ts'
import { sharedFloat32, sharedUint8 } from '../../compute/shared-arrays.ts'
import { range } from '../../compute/statistics.ts'
import type { Inputs } from '../../networks/types.ts'
import { valuesPerImage } from '../../table/images/images.ts'
import type { Table } from '../../table/table.ts'
import { blockPlaces, picturesOf, type Pictures } from '../pictures.ts'

export const imageEncodingSchema = z.object({
  kind: z.literal('image'),
  /** One that holds the images, or one for each of an image's values. */
  columns: z.array(z.string()),
  shape: imageShapeSchema,
  block: z.int(),
  /** The network sees the means of squares with this side, which divides `block`. */
  pool: z.int(),
  /** It sees (value − centre) / scale. */
  centre: z.number(),
  scale: z.number(),
  maskedWithZero: z.boolean(),
})
export type ImageEncoding = z.infer<typeof imageEncodingSchema>

const longestSideSeen = 32

export const pooledShape = ({ shape, pool }: Pick<ImageEncoding, 'shape' | 'pool'>): ImageShape => ({
  height: Math.ceil(shape.height / pool),
  width: Math.ceil(shape.width / pool),
  channels: shape.channels,
})

/** Of an even sample of at most 200 of `rows`. */
export function pixelStatistics(pictures: Pictures, rows: readonly number[]) {
  let [count, zeros, total, squares, least, most] = [0, 0, 0, 0, Infinity, -Infinity]
  for (let place = 0; place < rows.length; place += Math.ceil(rows.length / 200)) {
    const pixels = pictures.at(rows[place])
    for (let i = 0; i < pixels.length; i++) {
      const value = pixels[i] || 0
      zeros += Number(value === 0)
      total += value
      squares += value * value
      least = Math.min(least, value)
      most = Math.max(most, value)
    }
    count += pixels.length
  }
  const mean = total / count
  const spread = Math.sqrt(Math.max(0, squares / count - mean * mean))
  return { mostlyZero: zeros > count / 2, mean, spread, least, most }
}

export function learnImageEncoding(
  pictures: Pictures,
  rows: readonly number[],
  given: Pick<ImageEncoding, 'columns' | 'block' | 'maskedWithZero'>,
): ImageEncoding {
  const { shape } = pictures
  const side = Math.max(shape.width, shape.height)
  const divisors = range(given.block + 1).filter((pool) => given.block % pool === 0)
  const pool = divisors.find((divisor) => side / divisor <= longestSideSeen) ?? given.block
  const { mostlyZero, mean, spread, least, most } = pixelStatistics(pictures, rows)
  // A background of zeros is kept, since the networks skip inputs that are 0.
  const [centre, scale] = mostlyZero ? [0, Math.max(most, -least)] : [mean, spread]
  return { kind: 'image', ...given, shape, pool, centre, scale: scale || 1 }
}

export function encodeImages(encoding: ImageEncoding, table: Table, rows: readonly number[]): Inputs {
  const { columns, shape, block, pool, centre, scale, maskedWithZero } = encoding
  const pictures = picturesOf(table, columns, shape)
  const blocks = blockPlaces(shape, block)
  const squares = blockPlaces(shape, pool)
  const size = valuesPerImage(pooledShape(encoding))
  const values = sharedFloat32(rows.length * size)
  const support = sharedUint8(rows.length * blocks.length)
  rows.forEach((row, image) => {
    const pixels = pictures.at(row)
    for (let square = 0; square < squares.length; square++) {
      const places = squares[square]
      const at = image * size + square * shape.channels
      const share = shape.channels / places.length / scale
      for (let i = 0; i < places.length; i++)
        values[at + (i % shape.channels)] += share * ((pixels[places[i]] || 0) - centre)
    }
    const isLit = (place: number) => pixels[place] !== 0
    for (let feature = 0; feature < blocks.length; feature++)
      support[image * blocks.length + feature] = Number(!maskedWithZero || blocks[feature].some(isLit))
  })
  return { rows: rows.length, values, support }
}
