import { createHash } from 'node:crypto'
import { readdir, readFile } from 'node:fs/promises'
import { basename, join, sep } from 'node:path'
import { badFile, messageOf, tooLarge } from '../../../src-shared/errors.ts'
import { countOf, formatList } from '../../../src-shared/format.ts'
import type { ImageShape } from '../../../src-shared/wrapping.ts'
import { sharedUint8 } from '../../compute/shared-arrays.ts'
import { range } from '../../compute/statistics.ts'
import type { Column, Table } from '../table.ts'
import { decodeImage } from './image-file.ts'
import { describeShape, resize, valuesPerImage, type Images } from './images.ts'
import { regionColumns } from './regions.ts'

type Size = Omit<ImageShape, 'channels'>

const longestSide = 224
const mostBytes = 2 ** 30
const imageName = /\.(png|jpe?g)$/i
const systemFile = /(^|\/)(\.|__MACOSX\/|thumbs\.db$|desktop\.ini$)/i
const naturalOrder = new Intl.Collator('en', { numeric: true }).compare

/**
 * One row for each image: its file, its class (the folder that it is in) and the means of its regions.
 * `wanted` is the shape to bring the images to; by default their commonest.
 */
export async function readImageFolder(
  folder: string,
  signal?: AbortSignal,
  wanted?: ImageShape,
): Promise<{ table: Table; sha256: string; notes: string[] }> {
  const { names, others } = await listFiles(folder)
  const hash = createHash('sha256')
  const decoded: Images[] = []
  const originalSizes: Size[] = []
  let bytesHeld = 0
  for (const name of names) {
    const bytes = await readFile(join(folder, name)).catch(unreadable(name))
    signal?.throwIfAborted()
    hash.update(`${name}\0${bytes.length}\0`).update(bytes)
    const image = await decodeImage(bytes, name)
    originalSizes.push({ width: image.width, height: image.height })
    const small = stretched(image, wanted ?? withinLimit(image))
    decoded.push(small)
    requireRoom((bytesHeld += small.pixels.length), folder)
  }
  const shape = wanted ?? { ...commonestSize(decoded), channels: decoded.every(isGrey) ? 1 : 3 }
  requireRoom(names.length * valuesPerImage(shape), folder)
  const images = stack(decoded, shape)
  const resized = originalSizes.filter((size) => !sameSize(size, shape)).length
  const notes = [`Read ${countOf(names.length, 'image')} as ${describeShape(shape)}.`]
  if (resized > 0) notes.push(`${countOf(resized, 'image')} of another size had to be stretched to that.`)
  if (others.length > 0) notes.push(`Left out what is not a PNG or JPEG file: ${formatList(others, 3)}.`)
  const columns: Column[] = [
    { kind: 'text', name: 'image', levels: names, codes: Int32Array.from(range(names.length)), images },
    ...classColumn(names),
    ...regionColumns(images),
  ]
  return { table: { rows: names.length, columns }, sha256: hash.digest('hex'), notes }
}

const unreadable = (name: string) => (error: unknown) => {
  throw badFile(`"${name}" cannot be opened (${messageOf(error)}): check that you may read it.`)
}

async function listFiles(folder: string): Promise<{ names: string[]; others: string[] }> {
  const paths = await readdir(folder, { recursive: true }).catch(unreadable(folder))
  const entries = paths.map((path) => path.split(sep).join('/')).filter((name) => !systemFile.test(name))
  const folders = new Set(entries.map((name) => name.slice(0, Math.max(0, name.lastIndexOf('/')))))
  const files = entries
    .filter((name) => !folders.has(name))
    .sort()
    .sort(naturalOrder)
  const names = files.filter((name) => imageName.test(name))
  if (names.length > 0) return { names, others: files.filter((name) => !imageName.test(name)) }
  throw badFile(
    `The folder "${basename(folder)}" holds no PNG or JPEG images: choose a table's file, or a folder with a folder of images for each class.`,
  )
}

function requireRoom(bytes: number, folder: string): void {
  if (bytes <= mostBytes) return
  throw tooLarge(
    `The images in "${basename(folder)}" take more than 1 GiB once decoded: use a sample of them, or smaller images.`,
  )
}

const sameSize = (a: Size, b: Size) => a.width === b.width && a.height === b.height

const withinLimit = ({ width, height }: Size): Size => ({
  width: Math.min(width, longestSide),
  height: Math.min(height, longestSide),
})

function stretched(image: Images, { width, height }: Size): Images {
  if (sameSize(image, { width, height })) return image
  const rounded = new Uint8ClampedArray(resize(image.pixels, image, { width, height }))
  return { width, height, channels: image.channels, pixels: new Uint8Array(rounded.buffer) }
}

function commonestSize(images: Images[]): Size {
  const alike = [...Map.groupBy(images, describeShape).values()]
  const [{ width, height }] = alike.reduce((most, other) => (other.length > most.length ? other : most))
  return { width, height }
}

function isGrey({ pixels }: Images): boolean {
  for (let i = 0; i < pixels.length; i += 3)
    if (pixels[i] !== pixels[i + 1] || pixels[i] !== pixels[i + 2]) return false
  return true
}

function stack(colourImages: Images[], shape: ImageShape): Images {
  const size = valuesPerImage(shape)
  const pixels = sharedUint8(colourImages.length * size)
  colourImages.forEach((image, index) => {
    const rgb = stretched(image, shape).pixels
    if (shape.channels === 3) return pixels.set(rgb, index * size)
    // The luma of ITU-R BT.601, which leaves a grey as it is.
    for (let i = 0; i < size; i++)
      pixels[index * size + i] = Math.round(
        0.299 * rgb[3 * i] + 0.587 * rgb[3 * i + 1] + 0.114 * rgb[3 * i + 2],
      )
  })
  return { ...shape, pixels }
}

/** None where the images lie loose in the folder, as those to be explained may. */
function classColumn(names: string[]): Column[] {
  const classes = names.map((name) => (name.includes('/') ? name.split('/')[0] : ''))
  const levels = [...new Set(classes)].filter((name) => name !== '')
  const codes = Int32Array.from(classes, (name) => levels.indexOf(name))
  return levels.length === 0 ? [] : [{ kind: 'category', name: 'class', levels, codes }]
}
