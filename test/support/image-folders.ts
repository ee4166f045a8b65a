import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import jpeg from 'jpeg-js'
import { PNG } from 'pngjs'
import { createRandom, randomIndex } from '../../src-main/compute/random.ts'
import { range } from '../../src-main/compute/statistics.ts'

/** A PNG or a JPEG, by its name. `colourAt(x, y)` gives red, green and blue. */
export function writeImage(path, width, height, colourAt) {
  const data = Buffer.alloc(width * height * 4, 255)
  for (let pixel = 0; pixel < width * height; pixel++)
    new Uint8ClampedArray(data.buffer, 4 * pixel, 3).set(colourAt(pixel % width, Math.floor(pixel / width)))
  const image = { width, height, data }
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, /\.png$/i.test(path) ? PNG.sync.write(image) : jpeg.encode(image, 95).data)
}

const discColours = { blue: [40, 70, 220], red: [220, 50, 40] }
const decoyColours = [
  [240, 240, 240],
  [20, 20, 20],
]

/**
 * A folder for each class, of noisy greenish images that hold one disc of the class's colour and two that are
 * black or white. Returns each file's disc, in the order in which the folder is read.
 */
export function writeDiscImages(folder, { count, side, seed }) {
  const random = createRandom(seed)
  const radius = side / 10
  const place = (colour) => ({
    x: radius + random() * (side - 2 * radius),
    y: radius + random() * (side - 2 * radius),
    colour,
  })
  return Object.entries(discColours).flatMap(([name, colour]) =>
    range(count / 2).map((index) => {
      const discs = [place(colour), ...range(2).map(() => place(decoyColours[randomIndex(random, 2)]))]
      const ground = [90 + 30 * random(), 120 + 40 * random(), 90 + 30 * random()]
      writeImage(join(folder, name, `${index}.${index % 2 ? 'jpg' : 'png'}`), side, side, (x, y) => {
        const disc = discs.find((one) => (x + 0.5 - one.x) ** 2 + (y + 0.5 - one.y) ** 2 < radius ** 2)
        const noise = 30 * (random() - 0.5)
        return (disc?.colour ?? ground).map((level) => level + noise)
      })
      return { ...discs[0], radius }
    }),
  )
}

/** Whether a block, counted line by line, touches the disc. */
export function touchesDisc({ x, y, radius }, place, block, side) {
  const across = Math.ceil(side / block)
  const gap = (centre, start) => Math.max(start - centre, 0, centre - start - block)
  return Math.hypot(gap(x, (place % across) * block), gap(y, Math.floor(place / across) * block)) < radius
}
