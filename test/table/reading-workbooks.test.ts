import { CFB, utils, write } from '@e965/xlsx'
import { parquetWriteBuffer } from 'hyparquet-writer'
import { expect, test } from 'vitest'
import { range } from '../../src-main/compute/statistics.ts'
import { withFlags } from '../../src-main/hosts/cli/remedy-flags.ts'
import { workbookParts } from '../../src-main/table/read/binary/workbook-archive.ts'
import { cellsOf, fileOf, flagsOf, readContents } from '../support/tables.ts'

const read = async (contents, reading) => cellsOf((await readContents(contents, reading)).table)
const data = [['a', 'y'], ...range(30).map((row) => [(row * 7) % 11, (row * 5) % 13])]
const firstSheet = 'xl/worksheets/sheet1.xml'

function workbook(sheets, { bookType = 'xlsx', ...properties } = {}) {
  const book = { ...utils.book_new(), ...properties }
  for (const [name, sheet] of Object.entries(sheets))
    utils.book_append_sheet(book, Array.isArray(sheet) ? utils.aoa_to_sheet(sheet) : sheet, name)
  return write(book, { bookType, type: 'buffer' })
}

function edited(bytes, edits) {
  const zip = CFB.read(bytes, { type: 'buffer' })
  for (const [path, edit] of Object.entries(edits))
    CFB.utils.cfb_add(
      zip,
      `/${path}`,
      Buffer.from(edit(Buffer.from(CFB.find(zip, `/${path}`).content).toString())),
    )
  return Buffer.from(CFB.write(zip, { type: 'buffer', fileType: 'zip' }))
}

const formatted = (z, ...values) => [['a', 'y'], ...values.map((v, row) => [{ t: 'n', v, z }, row])]

test.each([...[5, 8, 41, 44].map((format) => [format, 45720]), [31, '2025-03-04'], [57, '2025-03-04']])(
  'the built-in format %i',
  async (format, value) => {
    const styles = (xml) => xml.replace('<xf numFmtId="4"', `<xf numFmtId="${format}"`)
    const bytes = edited(workbook({ First: formatted('#,##0.00', 45720, 45720), Second: data }), {
      'xl/styles.xml': styles,
    })
    expect((await read(bytes, { sheet: 'First' })).a).toEqual([value, value])
  },
)

test.each(['xlsx', 'xls', 'xlsb', 'ods'])('times, durations and dates in %s', async (bookType) => {
  const column = async (...cells) => (await read(workbook({ Data: formatted(...cells) }, { bookType }))).a
  expect(await column('h:mm', 0.25, 0.75)).toEqual([6, 18])
  expect(await column('[h]:mm', 1.5, 60.5)).toEqual([36, 1452])
  expect(await column('yyyy-mm-dd', 45720, 45721)).toEqual(['2025-03-04', '2025-03-05'])
})

test('a workbook that counts from 1904', async () => {
  const bytes = workbook(
    { Data: formatted('yyyy-mm-dd', 1, 366) },
    { Workbook: { WBProps: { date1904: true } } },
  )
  expect((await read(bytes)).a).toEqual(['1904-01-02', '1905-01-01'])
})

test('a cover or a code book is passed over, and a smaller table is not', async () => {
  const sheetOf = async (first) =>
    (
      await readContents(
        workbook({ First: first, Data: [...data, ...data.slice(1), ...data.slice(1), ...data.slice(1)] }),
      )
    ).reading.sheet
  expect(
    await sheetOf([
      ['Title', 'Sales'],
      ['Year', 2025],
      ['Version', 3],
      ['Owner', 'Finance'],
    ]),
  ).toBe('Data')
  expect(
    await sheetOf([['name', 'meaning'], ...range(40).map((row) => [`q${row}`, `Question number ${row}`])]),
  ).toBe('Data')
  expect(await sheetOf(data)).toBe('First')
})

test('a damaged sheet is refused by name, and no other is read in its place', async () => {
  const bytes = edited(workbook({ First: data, Second: data }), {
    [firstSheet]: (xml) => xml.replace('<c r="A2"', '$& t="s"'),
  })
  await expect(read(bytes)).rejects.toThrow('The sheet "First" of table.csv is damaged')
  expect((await read(bytes, { sheet: 'Second' })).a).toHaveLength(30)
})

test('groups are joined as they are merged', async () => {
  const rows = [
    [null, 'Before', null, 'After'],
    ['site', 'kg', 'bpm', 'kg', 'bmi', 'y'],
    ['Oslo', 1, 2, 3, 4, 5],
    ['Rome', 7, 5, 9, 2, 6],
  ]
  const sheet = { ...utils.aoa_to_sheet(rows), '!merges': ['B1:C1', 'D1:E1'].map(utils.decode_range) }
  expect(Object.keys(await read(workbook({ Data: sheet })))).toEqual([
    'site',
    'Before kg',
    'Before bpm',
    'After kg',
    'After bmi',
    'y',
  ])
})

test.each([
  ['no result', '<v></v>', true, ['empty']],
  ['no result and no request', '', false, ['empty']],
  ['0 and a request to calculate', '<v>0</v>', true, ['empty']],
  ['a true 0', '<v>0</v>', false, ['constant']],
])('formulas with %s', async (_, result, asks, flags) => {
  const bytes = edited(workbook({ Data: data.map((row, at) => [...row, at ? 0 : 'twice']) }), {
    [firstSheet]: (xml) => xml.replace(/(<c r="C\d+">)<v>0<\/v>/g, `$1<f>A2*2</f>${result}`),
    'xl/workbook.xml': (xml) => (asks ? xml.replace('</workbook>', '<calcPr fullCalcOnLoad="1"/>$&') : xml),
  })
  const { table, notes } = await readContents(bytes)
  expect(await flagsOf(table, {})).toEqual({ twice: flags })
  expect(notes.map(withFlags).join().includes('formulas in "twice" have no saved results')).toBe(
    flags[0] === 'empty',
  )
})

test('rows that hold only formatting never reach the parser', async () => {
  const cells = (row) => [...'ABCDEFGH'].map((column) => `<c r="${column}${row}" s="0"/>`).join('')
  const empty = range(20_000).map((at) =>
    at % 2 ? `<row r="${at + 32}" s="0"/>` : `<row r="${at + 32}">${cells(at + 32)}</row>`,
  )
  const plain = workbook({ Data: data })
  const bytes = edited(plain, { [firstSheet]: (xml) => xml.replace('</sheetData>', `${empty.join('')}$&`) })
  const sheetOf = async (contents) => String((await workbookParts(fileOf(contents))).get(firstSheet))
  expect(await sheetOf(bytes)).toBe(await sheetOf(plain))
  expect(await read(bytes)).toEqual(await read(plain))
})

test('measurements that Parquet stores as text are numbers', async () => {
  const cells = ['1.5', '1.50', ...range(30).map((row) => `${(row * 7) % 31}.25`)]
  const bytes = parquetWriteBuffer({ columnData: [{ name: 'mass', data: cells, type: 'STRING' }] })
  expect((await read(bytes)).mass).toEqual(cells.map(Number))
})
