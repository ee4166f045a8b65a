import { utils, write } from '@e965/xlsx'
import * as fc from 'fast-check'
import { parquetWriteBuffer } from 'hyparquet-writer'
import { describe, expect, test } from 'vitest'
import { withFlags } from '../../src-main/hosts/cli/remedy-flags.ts'
import { WinnowError } from '../../src-shared/errors.ts'
import { winnow } from '../support/cli.ts'
import { scratchFile } from '../support/scratch.ts'
import { cellsOf, readContents } from '../support/tables.ts'

const expected = {
  mass: [1.234, null, 1000.5],
  day: ['2025-03-04', '2025-07-01T18:30:00', null],
  ok: ['TRUE', 'FALSE', 'TRUE'],
  zip: ['01067', '10115', '00042'],
}

function workbook(bookType) {
  const sheet = utils.aoa_to_sheet([
    ['Measurements'],
    [],
    [null, ...Object.keys(expected)],
    [null, 1.234, { t: 'n', v: 45720, z: 'dd/mm/yyyy' }, true, { t: 'n', v: 1067, z: '00000' }],
    [
      null,
      { t: 'e', v: 7 },
      { t: 'n', v: 45839 + 18.5 / 24, z: 'm/d/yy h:mm' },
      false,
      { t: 'n', v: 10115, z: '00000' },
    ],
    [null, '1,000.5', null, true, '00042'],
  ])
  const book = utils.book_new(utils.aoa_to_sheet([['Read me first']]), 'Cover')
  utils.book_append_sheet(book, sheet, 'Data')
  utils.book_append_sheet(
    book,
    utils.aoa_to_sheet([
      ['a', 'b'],
      [1, 2],
    ]),
    'Other',
  )
  return write(book, { bookType, type: 'buffer', compression: true })
}

const parquet = Buffer.from(
  parquetWriteBuffer({
    rowGroupSize: 2,
    columnData: [
      { name: 'mass', data: expected.mass, type: 'DOUBLE' },
      {
        name: 'day',
        data: [new Date('2025-03-04Z'), new Date('2025-07-01T18:30Z'), null],
        type: 'TIMESTAMP',
      },
      { name: 'ok', data: [true, false, true], type: 'BOOLEAN' },
      { name: 'zip', data: expected.zip, type: 'STRING' },
      { name: 'big', data: [1n, 2n, 2n ** 62n + 1n], type: 'INT64' },
    ],
  }),
)

describe.each(['xlsx', 'xls'])('%s', (format) => {
  test('the first sheet with a table is read', async () => {
    const { table, reading, notes } = await readContents(workbook(format))
    expect(cellsOf(table)).toEqual(expected)
    expect(reading.sheet).toBe('Data')
    expect(notes.map(withFlags).join()).toContain('data in "Other" too')
  })

  test('a label merged down a column is in each of its rows, and a merged title stays a title', async () => {
    const rows = [['Sales'], ['shop', 'sum'], ['north', 1], [null, 2], [null, 3], ['south', 4], [null, 5]]
    const sheet = {
      ...utils.aoa_to_sheet(rows),
      '!merges': ['A1:B1', 'A3:A4', 'A6:A9'].map(utils.decode_range),
    }
    const { table } = await readContents(write(utils.book_new(sheet), { bookType: format, type: 'buffer' }))
    expect(cellsOf(table)).toEqual({ shop: ['north', 'north', null, 'south', 'south'], sum: [1, 2, 3, 4, 5] })
  })

  test('a sheet can be chosen', async () => {
    expect(cellsOf((await readContents(workbook(format), { sheet: 'Other' })).table)).toEqual({
      a: [1],
      b: [2],
    })
    await expect(readContents(workbook(format), { sheet: 'data' })).rejects.toThrow('Did you mean "Data"?')
  })
})

test('dates are the same in every time zone', async () => {
  const file = scratchFile('dates.xlsx', workbook('xlsx'))
  const { stdout } = await winnow(['inspect', file], { TZ: 'America/Los_Angeles' })
  expect(stdout).toContain('2025-03-04 to 2025-07-01T18:30:00')
})

test('a workbook that would unpack to gigabytes is refused unread', async () => {
  const bytes = workbook('xlsx')
  bytes.writeUInt32LE(3e9, bytes.lastIndexOf('PK\x01\x02') + 24)
  await expect(readContents(bytes)).rejects.toMatchObject({ code: 'too-large' })
})

test('Parquet keeps its types across row groups', async () => {
  expect(cellsOf((await readContents(parquet)).table)).toEqual({
    ...expected,
    ok: ['true', 'false', 'true'],
    big: ['1', '2', '4611686018427387905'],
  })
})

test.each([
  ['xlsx', workbook('xlsx')],
  ['xls', workbook('xls')],
  ['Parquet', parquet],
])('a damaged %s file gives a table or a named error', async (_, whole) => {
  const place = fc.integer({ min: 0, max: whole.length - 1 })
  const damage = fc.record({
    changes: fc.array(fc.tuple(place, fc.integer({ min: 0, max: 255 })), { maxLength: 4 }),
    end: fc.option(place, { freq: 2, nil: undefined }),
  })
  await fc.assert(
    fc.asyncProperty(fc.noBias(damage), async ({ changes, end }) => {
      const bytes = Buffer.from(whole)
      for (const [at, value] of changes) bytes[at] = value
      await readContents(bytes.subarray(0, end)).then(
        ({ table }) => expect(table.rows).toBeGreaterThan(0),
        (error) => expect(error).toBeInstanceOf(WinnowError),
      )
    }),
    { seed: 7, numRuns: 100 },
  )
})

test('a file that sends its library into an endless loop is refused', async () => {
  const bytes = write(
    utils.book_new(
      utils.aoa_to_sheet([
        ['a', 'b'],
        [1, 'x'],
        [2, 'y'],
      ]),
      'S',
    ),
    { bookType: 'xls', type: 'buffer' },
  )
  // Found by the kind of random damage that is tried above.
  Object.assign(bytes, { 465: 219, 1374: 198, 2563: 6 })
  await expect(readContents(bytes)).rejects.toMatchObject({ code: 'bad-file', cause: { name: 'AbortError' } })
  expect((await readContents(workbook('xls'))).table.rows).toBe(3)
})
