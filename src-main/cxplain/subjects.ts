import type { ExplainerName, Layout, MaskName } from '../../src-shared/api/cxplain.ts'
import { badRequest } from '../../src-shared/errors.ts'
import { formatCount } from '../../src-shared/format.ts'
import type { ImageShape } from '../../src-shared/wrapping.ts'
import { range } from '../compute/statistics.ts'
import { columnNamed } from '../table/columns.ts'
import type { Table } from '../table/table.ts'
import { columnsNamed } from './cells.ts'
import type { Encoding } from './encoding/encoding.ts'
import { learnImageEncoding, pixelStatistics } from './encoding/image.ts'
import { learnTableEncoding } from './encoding/table.ts'
import { learnTextEncoding } from './encoding/text.ts'
import { blockMasker, learnBackdrops } from './masks/blocks.ts'
import { columnMasker, drawsFor, learnReplacements, type ColumnFeature } from './masks/columns.ts'
import { wordMasker } from './masks/dropped-words.ts'
import type { Masker } from './masks/masker.ts'
import type { Population } from './masks/population.ts'
import { picturesOf } from './pictures.ts'
import { termsOf, textAt } from './words.ts'

/** What is explained of a row: its columns, its pixels or its words. */
export interface Subject {
  layout: Layout
  /** The columns that are explained. */
  columns: string[]
  /** Of a table: the columns of each feature. */
  featureColumns?: string[][]
  /** The mask, as a phrase. */
  mask: string
  /** The first is the default. */
  explainers: ExplainerName[]
  /** Of the table that the subject was made from. */
  featureNames(row: number): string[]
  maskerFor(table: Table): Masker
  learnEncoding(rows: readonly number[]): Encoding
}

export function tableSubject(
  population: Population,
  features: ColumnFeature[],
  chosenMask: MaskName | null,
): Subject {
  const mask = chosenMask ?? 'sample'
  const replacements = learnReplacements(population, features, mask)
  const names = features.map(({ name }) => name)
  const phrases = {
    sample: `${drawsFor(features.length)} values sampled from each column`,
    mean: "each column's mean (for a category, its commonest value)",
    zero: 'zero (for a category, its commonest value; for a date, the mean)',
  }
  return {
    layout: { kind: 'table', features: names },
    columns: features.flatMap(({ columns }) => columns),
    featureColumns: features.map(({ columns }) => columns),
    mask: phrases[mask],
    explainers: ['mlp'],
    featureNames: () => names,
    maskerFor: (masked) => columnMasker(masked, features, replacements),
    learnEncoding: (trained) => learnTableEncoding(population.table, trained, features, replacements),
  }
}

const mostBlocks = 4096

/** Single pixels of a small grey image, and otherwise at most 16 blocks a side. */
function defaultBlock({ width, height, channels }: ImageShape): number {
  if (width * height * channels <= 1024) return 1
  return 2 ** Math.max(0, Math.ceil(Math.log2(Math.max(width, height) / 16)))
}

export interface ImageChoices {
  columns: string[]
  shape: ImageShape
  block: number | null
  mask: MaskName | null
  /** The model reads the region means of a folder's images. */
  withRegions: boolean
}

export function imageSubject(population: Population, choices: ImageChoices): Subject {
  const { table, rows } = population
  const { columns, shape, withRegions } = choices
  const block = choices.block ?? defaultBlock(shape)
  const [down, across] = [Math.ceil(shape.height / block), Math.ceil(shape.width / block)]
  if (down * across > mostBlocks || down * across < 2) {
    throw badRequest(
      `Blocks of ${block}×${block} cut these images into ${formatCount(down * across)}, and an explanation takes 2 to ${formatCount(mostBlocks)}: try a block size of ${defaultBlock(shape)}.`,
    )
  }
  const pictures = picturesOf(table, columns, shape)
  // On a black ground zero means absent. In a photograph a black square is a new object.
  const mask = choices.mask ?? (pixelStatistics(pictures, rows).mostlyZero ? 'zero' : 'mean')
  const backdrops = learnBackdrops(pictures, population, mask)
  const phrases = { zero: 'zero', mean: 'the mean image', sample: `${backdrops.length} sampled images` }
  const names = range(down * across).map(
    (place) => `y${Math.floor(place / across) * block} x${(place % across) * block}`,
  )
  return {
    layout: { kind: 'image', shape, block, columns },
    columns,
    mask: `${phrases[mask]}, ${block === 1 ? 'a pixel' : `${block}×${block} pixels`} at a time`,
    explainers: block === 1 ? ['mlp', 'unet'] : ['unet', 'mlp'],
    featureNames: () => names,
    maskerFor: (masked) => blockMasker(picturesOf(masked, columns, shape), block, backdrops, withRegions),
    learnEncoding: (trained) =>
      learnImageEncoding(pictures, trained, { columns, block, maskedWithZero: mask === 'zero' }),
  }
}

export function textSubject(table: Table, name: string): Subject {
  const column = columnNamed(table, name, 'to explain word by word')
  return {
    layout: { kind: 'text', column: name },
    columns: [name],
    mask: 'dropping a word',
    explainers: ['sequence'],
    featureNames: (row) => termsOf(textAt(column, row)),
    maskerFor: (masked) => wordMasker(columnsNamed(masked, [name])[0]),
    learnEncoding: (trained) => learnTextEncoding(column, trained),
  }
}
