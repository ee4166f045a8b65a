import { z } from 'zod'
import { sharedFloat32, sharedUint8 } from '../../compute/shared-arrays.ts'
import type { Inputs } from '../../networks/types.ts'
import type { Column, Table } from '../../table/table.ts'
import { columnsNamed } from '../cells.ts'
import { commonTerms, termsOf, textAt } from '../words.ts'

export const textEncodingSchema = z.object({
  kind: z.literal('text'),
  column: z.string(),
  terms: z.array(z.string()),
})
export type TextEncoding = z.infer<typeof textEncodingSchema>

const mostTerms = 4000
// Id 0 is padding.
const unknownId = 1
const firstTermId = 2

export const vocabularySize = ({ terms }: TextEncoding): number => firstTermId + terms.length

export const learnTextEncoding = (column: Column, rows: readonly number[]): TextEncoding => ({
  kind: 'text',
  column: column.name,
  terms: commonTerms(
    rows.map((row) => textAt(column, row)),
    mostTerms,
  ),
})

/** Padded to the longest of the texts, which are cut at `mostWords`. */
export function encodeTexts(
  { column: name, terms }: TextEncoding,
  table: Table,
  rows: readonly number[],
  mostWords: number,
): Inputs {
  const [column] = columnsNamed(table, [name])
  const ids = new Map(terms.map((term, place) => [term, firstTermId + place]))
  const texts = rows.map((row) => termsOf(textAt(column, row)).slice(0, mostWords))
  const length = texts.reduce((longest, text) => Math.max(longest, text.length), 1)
  const values = sharedFloat32(rows.length * length)
  const support = sharedUint8(rows.length * length)
  texts.forEach((text, place) => {
    values.set(
      text.map((term) => ids.get(term) ?? unknownId),
      place * length,
    )
    support.fill(1, place * length, place * length + text.length)
  })
  return { rows: rows.length, values, support }
}
