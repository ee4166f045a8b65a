import { z } from 'zod'
import { range } from '../../compute/statistics.ts'
import type { Inputs } from '../../networks/types.ts'
import type { Table } from '../../table/table.ts'
import { encodeImages, imageEncodingSchema } from './image.ts'
import { encodeTable, tableEncodingSchema } from './table.ts'
import { encodeTexts, textEncodingSchema } from './text.ts'

/** How rows become a network's inputs. It needs neither the model nor a label, so it serves any file. */
export const encodingSchema = z.discriminatedUnion('kind', [
  tableEncodingSchema,
  imageEncodingSchema,
  textEncodingSchema,
])
export type Encoding = z.infer<typeof encodingSchema>

export interface Encoded {
  inputs: Inputs
  /** The network's outputs for each row. */
  width: number
  /** The features of a row that masking changes. The others cannot matter, and get no share. */
  liveFeatures(place: number): number[]
}

export function encode(
  encoding: Encoding,
  table: Table,
  rows: readonly number[],
  mostWords = Infinity,
): Encoded {
  const inputs =
    encoding.kind === 'table'
      ? encodeTable(encoding, table, rows)
      : encoding.kind === 'image'
        ? encodeImages(encoding, table, rows)
        : encodeTexts(encoding, table, rows, mostWords)
  const support = inputs.support as Uint8Array
  const width = support.length / rows.length
  const features = range(width)
  return { inputs, width, liveFeatures: (place) => features.filter((i) => support[place * width + i] === 1) }
}
