import { sharedFloat64 } from '../../compute/shared-arrays.ts'
import { range } from '../../compute/statistics.ts'
import type { NumberColumn } from '../table.ts'
import { imageAt, resize, valuesPerImage, type Images } from './images.ts'

const regionsPerSide = 8

/** The mean of each channel in each region of a coarse grid. These columns are what a built-in learner sees of an image. */
export function regionColumns(images: Images): NumberColumn[] {
  const count = images.pixels.length / valuesPerImage(images)
  const grid = {
    width: Math.min(regionsPerSide, images.width),
    height: Math.min(regionsPerSide, images.height),
  }
  const channels = images.channels === 1 ? ['grey'] : ['red', 'green', 'blue']
  const columns = range(grid.width * grid.height).flatMap((region) =>
    channels.map((channel): NumberColumn => ({
      kind: 'number',
      name: `${channel} y${Math.floor(region / grid.width)} x${region % grid.width}`,
      values: sharedFloat64(count),
    })),
  )
  for (let image = 0; image < count; image++) {
    const means = resize(imageAt(images, image), images, grid)
    columns.forEach(({ values }, place) => (values[image] = means[place]))
  }
  return columns
}
