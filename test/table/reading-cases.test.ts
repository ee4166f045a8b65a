import { expect, test } from 'vitest'
import { packagePath } from '../../src-main/compute/locations.ts'
import { mean } from '../../src-main/compute/statistics.ts'
import { withFlags } from '../../src-main/hosts/cli/remedy-flags.ts'
import { readTableFile } from '../../src-main/table/read/index.ts'
import { winnow } from '../support/cli.ts'
import { cellsOf } from '../support/tables.ts'

const pathOf = (name) => packagePath('test', 'fixtures', 'cases', name)
const meanOf = (value, digits = 2) =>
  expect.toSatisfy((cells) => Math.abs(mean(cells) - value) < 10 ** -digits, `mean ${value}`)
const between = (first, last) =>
  expect.toSatisfy((cells) => cells[0] === first && cells.at(-1) === last, `${first} to ${last}`)
const levels = (count) => expect.toSatisfy((cells) => new Set(cells).size === count, `${count} levels`)

test.each([
  ['excel-subtotal-rows.csv', 200, { region: levels(6), sales: meanOf(35251.9 / 200) }, '"centre Total"'],
  ['unlabelled-sum-row.csv', 60, { a: meanOf(55.38) }, 'line 62'],
  ['average-and-std-rows.csv', 60, { a: meanOf(55.38) }, '"Std dev"'],
  ['builtin-currency-format-two-sheets.xlsx', 60, { price: between(4311, 8732) }, 'Read the sheet "2025"'],
  ['two-ditto-marks-swallow-rows.csv', 60, { a: meanOf(49) }, 'lines 22 and 47'],
  ['year-first-two-digit-dates.csv', 200, { d: between('2023-01-01', '2024-08-20') }, '--date-order'],
  ['percent-sign-missing-in-some-cells.csv', 60, { rate: meanOf(0.545, 3) }, 'without a percent sign'],
  ['accounting-dash-for-zero.csv', 60, { spend: meanOf(501.4, 1), units: meanOf(501.4, 1) }, 'read as 0'],
  ['credit-suffix-amounts.csv', 60, { balance: meanOf(-38.69) }, 'CR are read as negative'],
  [
    'clock-times-and-durations.xlsx',
    60,
    { took: expect.arrayContaining([19.3, 25]), clock: expect.arrayContaining([18]) },
    'as hours',
  ],
  [
    'month-year-labels.csv',
    60,
    {
      d: between('2019-01-01', '2023-12-01'),
      q: between('2019-01-01', '2023-10-01'),
      yymmdd: between('2024-09-28', '2024-11-26'),
    },
    '"yymmdd"',
  ],
  [
    'merged-two-row-header.xlsx',
    60,
    {
      Site: levels(3),
      'Before weight': between(68, 27),
      'Before pulse': meanOf(-38.69),
      'After weight': between(29.8, 16.2),
      'After pulse': between(27, 68),
      Outcome: meanOf(5.6),
    },
    'Joined lines 1 and 2',
  ],
  ['text-codes-in-parquet.parquet', 60, { strcode: levels(3) }, 'stored as text'],
  ['excel-unicode-text.txt', 60, { città: levels(3), a: meanOf(55.38), y: meanOf(5.6) }, ''],
  [
    'r-row-names-first-row-ends-in-gap.txt',
    60,
    { column1: between(1, 60), a: between(47, 87), y: between(null, 14.23) },
    '"column1"',
  ],
])('%s', async (name, rows, columns, note) => {
  const { table, reading, notes } = await readTableFile(pathOf(name))
  expect(table.rows).toBe(rows)
  expect(cellsOf(table)).toMatchObject(columns)
  expect(notes.map(withFlags).join('\n')).toContain(note)
  expect((await readTableFile(pathOf(name), reading)).table).toEqual(table)
})

test('a Stata file is named, with the way to export it', () =>
  expect(readTableFile(pathOf('stata-file.dta'))).rejects.toThrow(/is a Stata file.*export delimited/))

test('without its subtotals, the columns that act are kept', async () => {
  const file = pathOf('excel-subtotal-rows.csv')
  const { json } = await winnow([
    'select',
    file,
    '--target',
    'sales',
    '--learner',
    'linear',
    '--shapley',
    'off',
    '--json',
  ])
  expect(json.kept).toEqual(['ads', 'staff'])
})
