import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { crc32 } from 'node:zlib'
import * as fc from 'fast-check'
import { PNG } from 'pngjs'
import { expect, test } from 'vitest'
import { mean, range } from '../../src-main/compute/statistics.ts'
import { cellText } from '../../src-main/table/columns.ts'
import { decodeImage } from '../../src-main/table/images/image-file.ts'
import { readImageFolder } from '../../src-main/table/images/image-folder.ts'
import { imageAt, resize } from '../../src-main/table/images/images.ts'
import { writeImage } from '../support/image-folders.ts'
import { scratchFolder } from '../support/scratch.ts'

function folderOf(files) {
  const folder = scratchFolder()
  for (const [name, ...image] of files) writeImage(join(folder, name), ...image)
  return folder
}

const texts = (table, place) => range(table.rows).map((row) => cellText(table.columns[place], row))
const grey = (level) => () => [level, level, level]

test('a folder for each class becomes rows in natural order, with pixels line by line', async () => {
  const folder = folderOf([
    ['dog/10.PNG', 2, 1, (x) => [x, 20, 30]],
    ['dog/2.png', 2, 1, () => [1, 2, 3]],
    ['cat/indoors/a.jpeg', 2, 1, () => [200, 100, 50]],
  ])
  for (const name of ['.DS_Store', 'dog/._2.png', 'dog/Thumbs.db', 'labels.txt'])
    writeFileSync(join(folder, name), 'x')
  const { table, notes } = await readImageFolder(folder)
  expect(texts(table, 0)).toEqual(['cat/indoors/a.jpeg', 'dog/2.png', 'dog/10.PNG'])
  expect(texts(table, 1)).toEqual(['cat', 'dog', 'dog'])
  const { images } = table.columns[0]
  expect([...imageAt(images, 2)]).toEqual([0, 20, 30, 1, 20, 30])
  expect([...imageAt(images, 0)].slice(0, 3)).toEqual(
    [200, 100, 50].map((level) => expect.closeTo(level, -1)),
  )
  expect(table.columns.find(({ name }) => name === 'red y0 x1').values[2]).toBe(1)
  expect(notes).toEqual(['Read 3 images as 1×2×3.', 'Left out what is not a PNG or JPEG file: labels.txt.'])
})

test('grey images have one channel, and take the commonest size', async () => {
  const { table, notes } = await readImageFolder(
    folderOf([
      ['a/1.png', 4, 4, (x) => grey(40 * x)()],
      ['a/2.png', 2, 2, grey(7)],
      ['b/3.png', 2, 2, grey(255)],
    ]),
  )
  expect([...table.columns[0].images.pixels]).toEqual([20, 100, 20, 100, 7, 7, 7, 7, 255, 255, 255, 255])
  expect(notes[1]).toMatch(/^1 image of another size/)
})

test('a large photograph is brought down to 224×224, and loose images have no class', async () => {
  const { table } = await readImageFolder(folderOf([['photo.jpg', 320, 240, () => [9, 90, 200]]]))
  expect(table.columns[0].images).toMatchObject({ height: 224, width: 224, channels: 3 })
  expect(table.columns.some(({ name }) => name === 'class')).toBe(false)
})

test('the fingerprint follows the images and their classes', async () => {
  const hashOf = async (name, level) => (await readImageFolder(folderOf([[name, 1, 1, grey(level)]]))).sha256
  const hashes = [await hashOf('a/1.png', 1), await hashOf('a/1.png', 2), await hashOf('b/1.png', 1)]
  expect(new Set(hashes).size).toBe(3)
  expect(await hashOf('a/1.png', 1)).toBe(hashes[0])
})

test.each(['', 'GIF89a', '\x89PNG\r\n\x1a\n\0\0'])('a damaged image (%j) is named', async (contents) => {
  const folder = folderOf([['a/1.png', 1, 1, grey(1)]])
  writeFileSync(join(folder, 'a', '2.png'), contents, 'latin1')
  await expect(readImageFolder(folder)).rejects.toMatchObject({
    code: 'bad-file',
    message: expect.stringContaining('"a/2.png"'),
  })
})

test('a colour that a PNG marks as transparent keeps its value', async () => {
  const data = Buffer.from([255, 250, 245, 255, 1, 2, 3, 255])
  const png = PNG.sync.write({ width: 2, height: 1, data }, { colorType: 2 })
  const chunk = Buffer.from('\0\0\0\x06tRNS\0\xff\0\xfa\0\xf5\0\0\0\0', 'latin1')
  chunk.writeUInt32BE(crc32(chunk.subarray(4, 14)), 14)
  const afterHeader = 33
  const marked = Buffer.concat([png.subarray(0, afterHeader), chunk, png.subarray(afterHeader)])
  expect([...(await decodeImage(marked, 'a.png')).pixels]).toEqual([255, 250, 245, 1, 2, 3])
})

test.each([
  [0, [50, 128, 128]],
  [1, [50, 50, 50]],
])("a JPEG with Adobe's colour transform %i gives %j", async (transform, colour) => {
  // This grey is stored as the channels 50, 128 and 128.
  const plain = readFileSync(join(folderOf([['a.jpg', 1, 1, grey(50)]]), 'a.jpg'))
  const start = Buffer.from('\xff\xd8\xff\xee\0\x0eAdobe\0\x64\0\0\0\0', 'latin1')
  const marked = Buffer.concat([start, Buffer.of(transform), plain.subarray(2)])
  expect([...(await decodeImage(marked, 'a.jpg')).pixels]).toEqual(
    colour.map((level) => expect.closeTo(level, -1)),
  )
})

// As Pillow's ImageOps.exif_transpose turns [[1, 2, 3], [4, 5, 6]].
test.each([
  [1, 3, '123456'],
  [2, 3, '321654'],
  [3, 3, '654321'],
  [4, 3, '456123'],
  [5, 2, '142536'],
  [6, 2, '415263'],
  [7, 2, '635241'],
  [8, 2, '362514'],
])('the rotation tag %i gives a width of %i and the pixels %s', async (orientation, width, order) => {
  const folder = folderOf(
    ['a.jpg', 'a.png'].map((name) => [name, 3, 2, (x, y) => Array(3).fill(40 * (1 + x + 3 * y))]),
  )
  const tiff = `MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0${String.fromCharCode(orientation)}\0\0\0\0\0\0`
  const chunk = Buffer.from(`\0\0\0\x1aeXIf${tiff}\0\0\0\0`, 'latin1')
  chunk.writeUInt32BE(crc32(chunk.subarray(4, -4)), chunk.length - 4)
  for (const [name, at, tag] of [
    ['a.jpg', 2, Buffer.from(`\xff\xe1\0\x22Exif\0\0${tiff}`, 'latin1')],
    ['a.png', 33, chunk],
  ]) {
    const plain = readFileSync(join(folder, name))
    const image = await decodeImage(Buffer.concat([plain.subarray(0, at), tag, plain.subarray(at)]), name)
    const greys = range(6).map((pixel) => Math.round(image.pixels[3 * pixel] / 40))
    expect([image.width, greys.join('')], name).toEqual([width, order])
  }
})

test('a folder without images is refused', async () => {
  await expect(readImageFolder(scratchFolder())).rejects.toThrow(/holds no PNG or JPEG images/)
})

test('resizing keeps the mean', () => {
  const side = fc.integer({ min: 1, max: 9 })
  fc.assert(
    fc.property(side, side, side, side, (width, height, newWidth, newHeight) => {
      const pixels = range(width * height).map((place) => (place * 37) % 256)
      const resized = resize(pixels, { width, height, channels: 1 }, { width: newWidth, height: newHeight })
      expect(mean(resized)).toBeCloseTo(mean(pixels), 9)
    }),
    { seed: 3 },
  )
})
