import type { ImageShape } from '../../src-shared/wrapping.ts'
import { sharedFloat64 } from '../compute/shared-arrays.ts'
import { range } from '../compute/statistics.ts'
import { cellsOf } from '../table/columns.ts'
import { imageAt, valuesPerImage, type Images } from '../table/images/images.ts'
import { regionColumns } from '../table/images/regions.ts'
import type { Column, Table } from '../table/table.ts'
import { columnsNamed } from './cells.ts'
import { createScratch } from './scratch.ts'

/** A table's rows as images, whether it holds them in one column or in a column for each pixel. */
export interface Pictures {
  shape: ImageShape
  at(row: number): ArrayLike<number>
  /** The way back: these images as the table's own columns. `withRegions` adds those that a learner reads. */
  toColumns(images: Images, withRegions: boolean): Column[]
}

export function picturesOf(table: Table, names: readonly string[], shape: ImageShape): Pictures {
  const columns = columnsNamed(table, names)
  const [first] = columns
  if ('codes' in first && first.images) {
    const { images, codes, name } = first
    return {
      shape,
      at: (row) => imageAt(images, codes[row]),
      toColumns(masked, withRegions) {
        const places = range(masked.pixels.length / valuesPerImage(shape))
        return [
          { kind: 'text', name, levels: places.map(String), codes: Int32Array.from(places), images: masked },
          ...(withRegions ? regionColumns(masked) : []),
        ]
      },
    }
  }
  const cells = columns.map(cellsOf)
  const scratch = createScratch(sharedFloat64)
  let last = { row: -1, pixels: new Float32Array(0) }
  return {
    shape,
    at(row) {
      if (row === last.row) return last.pixels
      last = { row, pixels: new Float32Array(cells.length) }
      for (let pixel = 0; pixel < cells.length; pixel++) last.pixels[pixel] = cells[pixel][row]
      return last.pixels
    },
    toColumns({ pixels }) {
      const size = names.length
      const count = pixels.length / size
      const all = scratch(pixels.length)
      // In strips, so that the images being read stay in the processor's cache.
      for (let strip = 0; strip < count; strip += 32)
        for (let pixel = 0; pixel < size; pixel++)
          for (let image = strip, end = Math.min(count, strip + 32); image < end; image++)
            all[pixel * count + image] = pixels[image * size + pixel]
      return names.map((name, pixel) => ({
        kind: 'number',
        name,
        values: all.subarray(pixel * count, (pixel + 1) * count),
      }))
    },
  }
}

/** For each block, line by line, the places of its values in an image. Blocks at the far edges may be partial. */
export function blockPlaces({ width, height, channels }: ImageShape, block: number): number[][] {
  const across = Math.ceil(width / block)
  const blocks = range(across * Math.ceil(height / block)).map((): number[] => [])
  for (let place = 0; place < width * height * channels; place++) {
    const pixel = Math.floor(place / channels)
    blocks[Math.floor(pixel / width / block) * across + Math.floor((pixel % width) / block)].push(place)
  }
  return blocks
}
