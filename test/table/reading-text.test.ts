import { gzipSync } from 'node:zlib'
import { describe, expect, test } from 'vitest'
import { range } from '../../src-main/compute/statistics.ts'
import { withFlags } from '../../src-main/hosts/cli/remedy-flags.ts'
import {
  readLaterTable,
  readOriginalCells,
  readSourceFile,
  readTable,
} from '../../src-main/table/read/index.ts'
import { limits } from '../../src-main/table/read/limits.ts'
import { scratchFolder } from '../support/scratch.ts'
import { cellsOf, fileOf, readContents } from '../support/tables.ts'

const read = async (contents, reading) => cellsOf((await readContents(contents, reading)).table)
const notesOf = async (contents, reading) =>
  (await readContents(contents, reading)).notes.map(withFlags).join('\n')
const refusal = (code, pattern) => ({
  code,
  full: expect.toSatisfy((full) => new RegExp(pattern).test(withFlags(full)), String(pattern)),
})

const rows = ['Oslo,1250.5,3', 'New York,-0.25,4', 'Oslo,980,5', 'Köln,12.75,7']
const body = rows.join('\n')
const clean = `city,price,count\n${body}\n`
const expected = {
  city: ['Oslo', 'New York', 'Oslo', 'Köln'],
  price: [1250.5, -0.25, 980, 12.75],
  count: [3, 4, 5, 7],
}

describe('a file as people save it gives the clean result', () => {
  test.each(
    Object.entries({
      clean,
      'a byte-order mark and CRLF': `\uFEFF${clean.replaceAll('\n', '\r\n')}`,
      'CR alone': clean.replaceAll('\n', '\r'),
      'doubled CR': clean.replaceAll('\n', '\r\r\n'),
      'no last line end': clean.trimEnd(),
      gzip: gzipSync(clean),
      tabs: clean.replaceAll(',', '\t'),
      bars: clean.replaceAll(',', '|'),
      'semicolons and decimal commas': clean
        .replaceAll(',', ';')
        .replaceAll('.', ',')
        .replace('1250', '1.250'),
      'a sep= line': `sep=:\n${clean.replaceAll(',', ':')}`,
      'every cell quoted': clean.replace(/[^,\n]+/g, '"$&"'),
      'padding round quotes': clean.replace(/[^,\n]+/g, '  "$&" '),
      padding: clean.replaceAll(',', '  ,\u00A0'),
      'columns lined up with spaces': `  ${clean.replace('New York', '"New York"').replaceAll(',', '   ')}`,
      'a title': `Prices, by city\n\n${clean}`,
      'titles from a spreadsheet': `Prices 2025,,\n2025-03-04,,\nExported:,today,\n,,\n${clean}`,
      'a line of groups above the names': `place,figures,\n${clean}`,
      comments: `# made by hand, in March, 2025\n# twice\n${clean}# the end\n`,
      'empty rows and columns': `\n${clean.replace(/^(?=.)/gm, ',').replaceAll('\n', ',,\n,,,,,\n')}`,
      'a delimiter that ends the rows only': `city,price,count\n${rows.join(',\n')},\n`,
      'a row of units': `city,price,count\n,EUR,pieces\n${body}`,
      'totals and a source': `${clean}Total,2243,19\n\nSource: the shop,,\n`,
      'two files joined': `city,price,count\n${rows.slice(0, 2).join('\n')}\ncity,price,count\n${rows.slice(2).join('\n')}`,
      'currency and brackets': clean
        .replace('1250.5', '"$1,250.50"')
        .replace('-0.25', '($0.25)')
        .replace('980', '$ 980'),
      'other thousands marks': clean.replace('1250.5', "1'250.5").replace('-', '−').replace('980', '9.8E+02'),
      'full-width digits': clean.replace('980', '９８０'),
      'decomposed accents': clean.normalize('NFD'),
    }),
  )('%s', async (_, contents) => {
    const { table, reading } = await readContents(contents)
    expect(cellsOf(table)).toEqual(expected)
    expect(await read(contents, reading)).toEqual(expected)
  })

  test('an encoding is chosen, never guessed', async () => {
    const western = Buffer.from(clean.replace('980', '980\x80'), 'latin1')
    await expect(read(western)).rejects.toMatchObject(refusal('bad-file', /not valid UTF-8.*--encoding/))
    expect(await read(western, { encoding: 'windows-1252' })).toEqual(expected)
    await expect(read(Buffer.from(clean.replace('ö', 'o'), 'utf16le'))).rejects.toMatchObject(
      refusal('bad-file', '--encoding'),
    )
    expect(await read(Buffer.from(`\uFEFF${clean}`, 'utf16le'), { encoding: 'utf-16le' })).toEqual(expected)
    await expect(read(clean, { encoding: 'ansi' })).rejects.toThrow('no encoding "ansi"')
  })

  test('quoted cells, accents and line ends survive the joins between chunks', async () => {
    const texts = range(9000).map((row) => `é "${row}",\n${'ü'.repeat(row % 7)}!`)
    const lines = texts.map((text, row) => `${row === 8999 ? 'oops' : row},"${text.replaceAll('"', '""')}"`)
    const { table, notes } = await readContents(`n,text\n${lines.join('\n')}`.replaceAll('\n', '\r\n'))
    expect(cellsOf(table).text).toEqual(texts)
    expect(notes.map(withFlags).join()).toContain('"oops" in row 8999 (line 18000)')
  })

  test('quotation marks that are only text stay', async () => {
    expect((await read('n\ttext\n1\t"Fine" she said\n2\ta 5" nail\n')).text).toEqual([
      '"Fine" she said',
      'a 5" nail',
    ])
  })
})

describe('names', () => {
  test('without a header every row is data, and a note says so', async () => {
    expect(await read(body)).toEqual({
      column1: expected.city,
      column2: expected.price,
      column3: expected.count,
    })
    expect(await notesOf(body)).toContain('--header')
    expect((await read('ham,see you\nspam,win now\nham,ok then')).column1).toHaveLength(3)
  })

  test('numbers can be names', async () => {
    expect(Object.keys(await read('country,2022,2023,2024\nChad,1.5,2,3\nPeru,4,5.5,6'))).toEqual([
      '2022',
      '2023',
      '2024',
      'country',
    ])
    expect((await readContents('0,1,2,3\n.5,.1,.7,.2\n.3,.9,.4,.8')).table.rows).toBe(2)
  })

  test('a first row that could be either is a question', async () => {
    const contents = 'size,7,3\n1,2,8\n4,5,6\n7,1,9'
    await expect(read(contents)).rejects.toMatchObject(
      refusal('ambiguous-file', /Line 1.*--header or --no-header/),
    )
    expect((await read(contents, { header: true })).size).toEqual([1, 4, 7])
  })

  test('repeated and empty names become unique without taking a real one', async () => {
    const { table } = await readContents('a,a,,a_2, b\u00A0 c ,__proto__\n1,2,3,4,5,6\n7,8,9,1,2,3')
    expect(table.columns.map(({ name }) => name)).toEqual(['a', 'a_3', 'column3', 'a_2', 'b c', '__proto__'])
  })

  test('the headers of R, NumPy and pandas line up with their rows', async () => {
    expect(await read('"a" "b"\n"1" 5 6\n"2" 7 8\n"3" 9 4\n')).toMatchObject({ a: [5, 7, 9], b: [6, 8, 4] })
    expect(await read('# a b\n5 6\n7 8\n')).toEqual({ a: [5, 7], b: [6, 8] })
    expect(await read(',a\n0,5\n1,7\n')).toEqual({ column1: [0, 1], a: [5, 7] })
  })
})

describe('numbers', () => {
  test.each([
    ['a,b\n"1,234",5\n"12,500",6', [1234, 12500], [1.234, 12.5]],
    ['a;b\n1.234;5\n12.500;6', [1.234, 12.5], [1234, 12500]],
  ])('%j is ambiguous until the decimal mark is named', async (contents, byPoint, byComma) => {
    await expect(read(contents)).rejects.toMatchObject(
      refusal('ambiguous-file', /"1.234".*"a".*line 2.*--decimal/),
    )
    expect((await read(contents, { decimal: '.' })).a).toEqual(byPoint)
    expect((await read(contents, { decimal: ',' })).a).toEqual(byComma)
  })

  test('a cell far down the file, or another column, settles the mark', async () => {
    const top = `a;b\n${'1.234;5\n'.repeat(300)}`
    expect((await read(`${top}2,5;6`)).a.slice(-2)).toEqual([1234, 2.5])
    expect((await read(`${top}7;0,5`)).a.slice(-2)).toEqual([1234, 7])
    expect((await read('a,b\n1.234,5\n12.500,6')).a).toEqual([1.234, 12.5])
  })

  test('percentages are fractions, and mixed currencies are told', async () => {
    const contents = 'share,price\n7.1%,"₹12,34,567"\n-0.07 %,5 €\n100%,USD 3'
    expect(await read(contents)).toEqual({ share: [0.071, -0.0007, 1], price: [1234567, 5, 3] })
    expect(await notesOf(contents)).toMatch(/fractions[^]*mixes the currencies/)
  })

  test('a unit on every cell comes off', async () => {
    const contents = `mass,term\n${range(20)
      .map((row) => `${row}.5 kg,${row % 2 ? 36 : 60} months`)
      .join('\n')}`
    const { mass, term } = await read(contents)
    expect([mass[3], term[3]]).toEqual([3.5, '36 months'])
  })

  test('codes keep their zeros and digits, even where the first comes late', async () => {
    const { zip, card } = await read(`zip,card\n${'10115,7\n'.repeat(200)}01067,12345678901234567891`)
    expect([zip[0], zip[200], card[200]]).toEqual(['10115', '01067', '12345678901234567891'])
    expect((await read('zip,n\n007,1\n010,2', { kinds: [{ column: 'zip', kind: 'number' }] })).zip).toEqual([
      7, 10,
    ])
  })

  test('stray words are gaps, and are reported with their rows', async () => {
    const cells = range(30).map((row) => ({ 4: 'about 5', 9: 'inf', 20: 'tbd' })[row] ?? row + 0.5)
    const { table, notes } = await readContents(`x,y\n${cells.map((cell) => `${cell},1`).join('\n')}`)
    expect(cellsOf(table).x).toEqual(cells.map((cell) => (typeof cell === 'string' ? null : cell)))
    expect(notes.map(withFlags).join()).toContain(
      '"about 5" in row 4 (line 6), "inf" in row 9 (line 11) and "tbd" in row 20 (line 22)',
    )
  })

  test('a word that recurs on a short scale is a category, with a note', async () => {
    const contents = `doors,y\n${range(60)
      .map((row) => `${row % 12 ? 2 + (row % 3) : '5more'},1`)
      .join('\n')}`
    expect((await read(contents)).doors.slice(0, 2)).toEqual(['5more', '3'])
    expect(await notesOf(contents)).toMatch(/"doors" mixes numbers.*--kind "doors=number"/)
  })
})

describe('gaps and categories', () => {
  test('the usual marks are gaps among numbers', async () => {
    const marks = ['', '?', 'NA', 'n/a', 'NaN', 'NULL', 'None', '-', '.', '#N/A', '#DIV/0!', '\\N']
    const { x } = await read(`x,y\n1.5,1\n${marks.map((mark) => `${mark},1`).join('\n')}`)
    expect(x).toEqual([1.5, ...marks.map(() => null)])
  })

  test('a mark that may be a category is judged by its company, and always noted', async () => {
    const contents = 'country,cover,colour,n\nNA,None,NA,1\nDE,full,red,2\nFR,?,blue,3'
    expect(await read(contents)).toMatchObject({
      country: ['NA', 'DE', 'FR'],
      cover: ['None', 'full', null],
      colour: [null, 'red', 'blue'],
    })
    expect(await notesOf(contents)).toMatch(
      /"country", "NA" is kept[^]*"cover", "None" is kept[^]*"colour", "NA" is read as missing/,
    )
    expect((await read(contents, { kinds: [{ column: 'colour', kind: 'category' }] })).colour[0]).toBe('NA')
  })

  test('the spellings of yes and no are two categories, no first', async () => {
    const { table } = await readContents('ok,n\nYes,1\nno,2\nYES,3\nYes,4\nN,5\nno,6')
    expect(table.columns[0].levels).toEqual(['no', 'Yes'])
    expect([...table.columns[0].codes]).toEqual([1, 0, 1, 1, 0, 0])
  })
})

describe('dates', () => {
  const dateOf = async (text, reading) => (await read(`day,n\n"${text}",1\n2020-01-01,2`, reading)).day[0]

  test.each([
    '2025-03-24',
    '2025/3/24',
    '24.03.2025',
    '3/24/25',
    '24-Mar-25',
    'Monday, March 24th, 2025',
    '24MAR2025',
    '2025-03-24T02:00+02:00',
    '3/24/2025 12:00 AM',
  ])('%s', async (text) => expect(await dateOf(text)).toBe('2025-03-24'))

  test('an order that no cell shows is a question', async () => {
    await expect(dateOf('03/04/2025')).rejects.toMatchObject(
      refusal('ambiguous-file', /"03\/04\/2025".*--date-order/),
    )
    expect(await dateOf('03/04/2025', { dateOrder: 'dmy' })).toBe('2025-04-03')
    expect(await dateOf('03/04/2025', { dateOrder: 'mdy' })).toBe('2025-03-04')
    expect((await read('day,n\n03/04/2025,1\n04/13/2025,2')).day[0]).toBe('2025-03-04')
    await expect(read('day,n\n13/04/2025,1\n04/13/2025,2')).rejects.toThrow(/day first.*month first/)
  })

  test('numbers that may be dates are noted, and read as dates on request', async () => {
    const contents = 'start_date,end_date\n45740,20250324\n45741.5,20250325'
    expect(await notesOf(contents)).toContain('"start_date" and "end_date" may be dates')
    const kinds = ['start_date', 'end_date'].map((column) => ({ column, kind: 'date' }))
    expect(await read(contents, { kinds })).toEqual({
      start_date: ['2025-03-24', '2025-03-25T12:00:00'],
      end_date: ['2025-03-24', '2025-03-25'],
    })
  })

  test('versions and impossible days are no dates', async () => {
    expect(await read('v,day\n1.2.10,2025-02-30\n1.3.11,2025-13-01')).toEqual({
      v: ['1.2.10', '1.3.11'],
      day: ['2025-02-30', '2025-13-01'],
    })
  })

  test('a later file follows the first only where it shows nothing itself', async () => {
    const first = { table: { rows: 0, columns: [] }, source: { reading: { dateOrder: 'mdy' } } }
    const later = async (text) => cellsOf((await readLaterTable(fileOf(text), {}, first)).table).a[0]
    expect(await later('a,n\n03/04/2025,1')).toBe('2025-03-04')
    expect(await later('a,b\n03/04/2025,13/04/2025')).toBe('2025-04-03')
  })
})

describe('refusals name their cause', () => {
  test.each([
    ['', /is empty/],
    ['a,b\n', /no rows of data/],
    ['a,b\n1,2\n3,4,5\n6,7', /Line 3 .* has 3 cells/],
    ['a,b\n1,2\n3,"four\n5,6\n', /Line 3 .* never closed/],
    ['[{"a": 1}]', /JSON/],
    [gzipSync(clean).subarray(0, 30), /incomplete gzip/],
  ])('%j', (contents, message) => expect(read(contents)).rejects.toMatchObject(refusal('bad-file', message)))

  test('a path that is no file', async () => {
    await expect(readSourceFile(`${scratchFolder()}/none.csv`)).rejects.toThrow(/no file .*none.csv/)
    await expect(readSourceFile(scratchFolder())).rejects.toThrow('is a folder')
  })

  test('a short row is kept, with a note', async () => {
    expect(await notesOf(`${clean}Oslo,12`)).toContain('Too few cells in 1 row (line 6)')
  })

  test('a table past a limit, also once unpacked', async () => {
    const wide = `${range(limits.columns + 1).map((column) => `c${column}`)}\n`
    await expect(read(wide + wide)).rejects.toMatchObject(refusal('too-large', /20,000 columns/))
    await expect(read(gzipSync('x'.repeat(limits.charactersPerRow * 2)))).rejects.toMatchObject({
      code: 'too-large',
    })
  })

  test('reading stops when it is cancelled', async () => {
    const reading = readTable(fileOf(`a,b\n${'1,2\n'.repeat(3_000_000)}`), {}, AbortSignal.timeout(1))
    await expect(reading).rejects.toMatchObject({ name: 'TimeoutError' })
  })
})

test('the original cells line up with the table', async () => {
  const { table, rows } = await readOriginalCells(
    fileOf('Title\n;a;;b\n;1,50;;?\n\n;2 €;;007\nTotal;3,5;;\n'),
    {},
  )
  expect(table.columns.map(({ name }) => name)).toEqual(['a', 'b'])
  expect(await Array.fromAsync(rows)).toEqual([
    ['1,50', '?'],
    ['2 €', '007'],
  ])
})
