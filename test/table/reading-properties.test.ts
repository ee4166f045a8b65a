import * as fc from 'fast-check'
import Papa from 'papaparse'
import { expect, test } from 'vitest'
import { profileSchema } from '../../src-shared/api/data.ts'
import { WinnowError } from '../../src-shared/errors.ts'
import { readNumber } from '../../src-main/table/read/numbers.ts'
import { build, cellsOf, profile, readContents } from '../support/tables.ts'

const runs = (numRuns) => ({ seed: 11, numRuns: numRuns * Number(process.env.MORE ?? 1) })

function namedError(error) {
  if (!(error instanceof WinnowError)) throw error
  return null
}

const pieces = [
  ...',,,;\t| \n\n\n\r"\'#-+.%$()e:/_é',
  '""',
  '0',
  '1',
  '007',
  '1,234',
  '1e999',
  '1e308',
  '-1e308',
  'a',
  'b',
  'NA',
  'yes',
  'no',
  'Total',
  'sep=',
  '03/04/2025',
  '2025-01-31',
  '\uFEFF',
  '5 kg',
]
const soup = fc.string({ unit: fc.constantFrom(...pieces), maxLength: 80, size: 'max' })
const grid = fc
  .integer({ min: 1, max: 4 })
  .chain((width) =>
    fc.array(fc.array(fc.constantFrom(...pieces), { minLength: width, maxLength: width }), {
      maxLength: 30,
      size: 'max',
    }),
  )
  .map((rows) => Papa.unparse(rows))

test('any bytes give a named error, or a whole table that its settled reading gives again', () =>
  fc.assert(
    fc.asyncProperty(fc.oneof(soup, grid, fc.uint8Array()), async (contents) => {
      const result = await readContents(contents).catch(namedError)
      if (!result) return
      const { table, reading } = result
      expect(new Set(table.columns.map(({ name }) => name)).size).toBe(table.columns.length)
      for (const column of table.columns) expect(column.values ?? column.codes).toHaveLength(table.rows)
      expect((await readContents(contents, reading)).table).toEqual(table)
      const target = table.columns[0].name
      profileSchema.parse(await profile(table, { target }))
      await Promise.try(() => build(table, { target })).catch(namedError)
    }),
    runs(1500),
  ))

test('a number is read to the same bits as Number() gives', () => {
  const double = fc.double({ noNaN: true, noDefaultInfinity: true })
  const fixed = fc
    .tuple(fc.double({ min: -1e9, max: 1e9, noNaN: true }), fc.nat(12))
    .map(([value, places]) => value.toFixed(places))
  fc.assert(
    fc.property(fc.oneof(double.map(String), fc.noBias(fixed)), (text) => {
      expect(readNumber(text, '.')).toBe(Number(text) + 0)
      expect(readNumber(text.replace('.', ','), ',')).toBe(Number(text) + 0)
    }),
    runs(3000),
  )
})

test('a table comes back from any country, delimiter and line end', () => {
  const row = fc.record({
    amount: fc.integer({ min: -1e9, max: 1e9 }).map((cents) => cents / 100),
    label: fc.constantFrom('a, b', 'c; d', 'say "e"', 'f\ng', 'ü|h'),
  })
  const style = fc.record({
    locale: fc.constantFrom('en-US', 'de-DE', 'fr-FR', 'de-CH', 'en-IN', 'sv-SE', 'pt-BR', 'nl-NL'),
    money: fc.constantFrom(
      {},
      { style: 'currency', currency: 'EUR' },
      { style: 'currency', currency: 'USD', currencySign: 'accounting' },
    ),
    delimiter: fc.constantFrom(',', ';', '\t', '|'),
    newline: fc.constantFrom('\n', '\r\n', '\r'),
    quotes: fc.boolean(),
  })
  return fc.assert(
    fc.asyncProperty(
      fc.array(row, { minLength: 1, maxLength: 9 }),
      style,
      async (rows, { locale, money, ...dialect }) => {
        const { format } = new Intl.NumberFormat(locale, { minimumFractionDigits: 2, ...money })
        const text = Papa.unparse(
          rows.map(({ amount, label }) => ({ amount: format(amount), label })),
          dialect,
        )
        expect(cellsOf((await readContents(text)).table)).toEqual({
          amount: rows.map(({ amount }) => amount),
          label: rows.map(({ label }) => label),
        })
      },
    ),
    runs(300),
  )
})
