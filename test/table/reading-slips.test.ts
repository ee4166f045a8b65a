import { gzipSync } from 'node:zlib'
import { describe, expect, test } from 'vitest'
import { range } from '../../src-main/compute/statistics.ts'
import { withFlags } from '../../src-main/hosts/cli/remedy-flags.ts'
import { readLaterTable, readTable } from '../../src-main/table/read/index.ts'
import { cellsOf, fileOf, readContents } from '../support/tables.ts'

const read = async (contents, reading) => cellsOf((await readContents(contents, reading)).table)
const notesOf = async (contents) => (await readContents(contents)).notes.map(withFlags).join('\n')
const columnOf = (cells) => `x|n\n${cells.map((cell, row) => `${cell}|${(row * 7) % 5}`).join('\n')}\n`
const readColumn = async (cells, reading) => (await read(columnOf(cells), reading)).x
const many = range(30).map((row) => 100 + ((row * 37) % 101))

describe('numbers that their column explains', () => {
  test.each([
    ['times of day', ['08:30', '14:45:00', '2:15 PM', '12:00 am'], [8.5, 14.75, 14.25, 0]],
    ['durations', ['26:30:00', '-0:45', '1 days 02:00:00', '-1 days +23:00:00'], [26.5, -0.75, 26, -1]],
    ['durations in words', ['1h 30m', '45 min', 'PT2H15M', '2 days'], [1.5, 0.75, 2.25, 48]],
    ['race times', ['45:00', '1:30:00', '54:00', 'DNF'], [0.75, 1.5, 0.9, null]],
    ['credits and debits', ['1,250.50 CR', '20.00 DR', '7.25Cr'], [-1250.5, 20, -7.25]],
    ['debits alone', ['12,50 DR', '20,00', '3,75'], [-12.5, 20, 3.75]],
    [
      'one credit far down',
      [...many, ...many, ...many, ...many, '5 CR'],
      [...many, ...many, ...many, ...many, -5],
    ],
    ['dashes for zero', ['1.250,50 €', '-   €', '3,00 €'], [1250.5, 0, 3]],
    ['thousands and millions', [...many, '1.5k', '$2M'], [...many, 1500, 2e6]],
    ['percentages that lost their sign', ['12%', '30', '7.5%', '0.5', '41'], [0.12, 0.3, 0.075, 0.005, 0.41]],
  ])('%s', async (_, cells, values) => {
    expect(await readColumn(cells)).toEqual(values)
    expect(await notesOf(columnOf(cells))).toMatch(/In "x", .*--as-written/)
    expect(await readColumn(cells, { asWritten: true })).not.toEqual(values)
  })

  test.each([
    ['ratios', ['1:10', '1:20', '1:40', '50:50']],
    ['scores', ['2:1', '0:0', '3:2']],
    ['sizes of screens and races', ['4K', '720', '8K', '1080', '10K']],
    ['countries', ['CR', 'DR', 'DE']],
    ['fractions beside percentages', ['12%', '0.3', '7.5%', '0.41'], [0.12, 0.3, 0.075, 0.41]],
    ['a bare dash', ['$1.50', '-', '$3.25'], [1.5, null, 3.25]],
    ['a padded dash among padded numbers', [' 1.5  ', ' -    ', ' 13.25'], [1.5, null, 13.25]],
    ['a stray letter', [...many, '5x'], [...many, null]],
  ])('%s are read as they stand', async (_, cells, values = cells) =>
    expect(await readColumn(cells)).toEqual(values),
  )

  test('a later file is read in the first file’s notation, though its own cells do not show it', async () => {
    const first = await readContents('lap,rate,sum\n45:00,12%,5 CR\n1:30:00,30,7\n54:00,41,9')
    const later = await readLaterTable(
      fileOf('lap,rate,sum\n30:00,20,4 CR'),
      {},
      { table: first.table, source: first },
    )
    expect(cellsOf(later.table)).toEqual({ lap: [0.5], rate: [0.2], sum: [-4] })
  })

  test('a later file keeps the decimal comma that was named for the first', async () => {
    const first = await readContents('pay,age\n1.200,30\n2.500,41', { decimal: ',' })
    const later = async (text) =>
      cellsOf((await readLaterTable(fileOf(text), {}, { table: first.table, source: first })).table).pay
    expect(await later('pay,age\n3.100,52\n1.750,28')).toEqual([3100, 1750])
    expect(await later('pay,age\n3.100,52.5\n1.750,28')).toEqual([3.1, 1.75])
  })

  test('thousands that only the other columns tell from decimals are named', async () => {
    const contents = 'mass;density;ratio\n2,5;1.040;2.100\n3,75;1.055;3.250'
    expect(await notesOf(contents)).toMatch(
      /"1.040" in "density" is read as 1040, and likewise in "ratio".*--decimal/,
    )
    expect(await read(contents, { decimal: '.' })).toMatchObject({
      mass: [2.5, 3.75],
      density: [1.04, 1.055],
    })
  })
})

describe('dates with a short year', () => {
  const days = range(80).map((at) =>
    new Date(Date.UTC(2022, 0, 1 + ((at * 263) % 700))).toISOString().slice(0, 10),
  )
  const months = range(40).map((at) => new Date(Date.UTC(2019, at, 1)).toISOString().slice(0, 10))
  const spelt = (dates, form) => dates.map((date) => date.replace(/\d\d(\d\d)-(\d\d)-(\d\d)/, form))

  test.each([
    ['$1-$2-$3', days],
    ['$1/$2/$3', days],
    ['$1.$2.$3', months],
    ['$1-$2-$3', ['1998-03-04', '1999-11-12']],
    ['$3-$2-$1', days],
    ['$3.$2.$1', days],
    ['$2/$3/$1', days],
    ['$2/20$1', months],
  ])('%s', async (form, dates) => expect(await readColumn(spelt(dates, form))).toEqual(dates))

  test('too few to tell are a question, and the order can always be named', async () => {
    await expect(readColumn(['23-01-14', '24-02-15'])).rejects.toThrow('could be 2014-01-23 or 2023-01-14')
    expect(await readColumn(['23-01-14', '24-02-15'], { dateOrder: 'ymd' })).toEqual([
      '2023-01-14',
      '2024-02-15',
    ])
    expect((await readColumn(spelt(months, '$1-$2-$3'), { dateOrder: 'dmy' }))[0]).toBe('2001-01-19')
  })

  test('days without a year are no months', async () => {
    const birthdays = ['Jan-03', 'Mar-30', 'Mar-17', 'Oct-08']
    expect(await readColumn(birthdays)).toEqual(birthdays)
    expect(await readColumn(['Jan-03', 'Mar-98'])).toEqual(['2003-01-01', '1998-03-01'])
  })
})

describe('stray quotation marks', () => {
  const lines = range(12).map((row) => `${many[row]},${['north', 'south'][row % 2]},${row / 4}`)
  const marked = (marks) =>
    `a,g,y\n${lines.map((line, row) => line.replace(/north|south/, marks[row] ?? '$&')).join('\n')}\n`

  test.each([
    [{ 3: '"', 4: '"' }],
    [{ 0: '"', 9: '"' }],
    [{ 2: '"Big', 7: 'nail 5"' }],
    [{ 1: '"', 3: '"', 8: '"', 11: '"' }],
  ])('%j swallow no rows', async (marks) => {
    expect((await read(marked(marks))).a).toEqual(many.slice(0, 12))
    expect((await read(marked(marks), { asWritten: true })).a.length).toBeLessThan(12)
  })

  test('addresses and letters keep their lines', async () => {
    const texts = [
      'Flat 2\n12, High St',
      'Dear Sir\nthanks, and\nregards, Bo\nPS, none',
      'plain',
      'also plain',
    ]
    expect((await read(`id,text\n${texts.map((text, row) => `${row},"${text}"`).join('\n')}`)).text).toEqual(
      texts,
    )
  })
})

describe('a header of several rows', () => {
  const rows = range(12)
    .map(
      (row) =>
        `${['Oslo', 'Rome'][row % 2]},${many[row]},${many[row + 1]},${many[row + 2]},${row % 5},${row % 3}`,
    )
    .join('\n')
  const ids = range(6).map((at) => `"{""ImportId"":""QID${at}""}"`)
  const grouped = ['site', 'Before kg', 'Before bpm', 'After kg', 'After bpm', 'y']

  test.each([
    ['site,Before,,After,,y\n,kg,bpm,kg,bpm,', grouped],
    [',Before,,After,,\nsite,kg,bpm,kg,bpm,y', grouped],
    ['Trial 7,,,,,\nsite,Before,Before,After,After,y\n,kg,bpm,kg,bpm,', grouped],
    [
      'site,Sales,,Cost,,y\n,2023,2024,2023,2024,',
      ['site', 'Sales 2023', 'Sales 2024', 'Cost 2023', 'Cost 2024', 'y'],
    ],
    [
      `Q1,Q2,Q3,Q4,Q5,Q6\nWhere?,How old?,How tall?,How heavy?,How often?,How good?\n${ids}`,
      ['Q1', 'Q2', 'Q3', 'Q4', 'Q5', 'Q6'],
    ],
    ['Report,March,,,,\n,a,b,c,d,y', ['column1', 'a', 'b', 'c', 'd', 'y']],
  ])('%j', async (header, names) => {
    const { table, reading } = await readContents(`${header}\n${rows}`)
    expect(table.columns.map(({ name }) => name)).toEqual(names)
    expect(table.columns[1].values).toEqual(Float64Array.from(many.slice(0, 12)))
    expect((await readContents(`${header}\n${rows}`, reading)).table).toEqual(table)
  })

  test('a survey of choices alone loses its questions too, unless the header is said to be one row', async () => {
    const answers = range(30).map(
      (row) => `${['Yes', 'No'][row % 2]},${['Often', 'Never', 'Daily'][row % 3]}`,
    )
    const contents = `Q1,Q2\nDo you own a car?,How often do you drive?\n${ids.slice(0, 2)}\n${answers.join('\n')}`
    expect((await read(contents)).Q1).toHaveLength(30)
    expect((await read(contents, { headerRows: 1 })).Q1).toHaveLength(32)
  })

  test('R’s row names may be words', async () =>
    expect(await read('a\tb\nMazda\t5\t\nFiat\t7\t8\nVolvo\t9\t4\n')).toMatchObject({
      a: [5, 7, 9],
      b: [null, 8, 4],
    }))
})

describe('what a file is', () => {
  const table = 'città,a\nKöln,1\nRom,2\n'
  const utf16 = Buffer.from(`\uFEFF${table}`, 'utf16le')
  const bytes = (text) => Buffer.from(text, 'latin1')

  test.each([
    ['report.csv', '%PDF-1.4\n1 0 obj\n', 'a PDF'],
    ['photo.csv', bytes('\xFF\xD8\xFF\xE0\0\x10JFIF\0'), 'a picture'],
    ['survey.dat', bytes('$FL2@(#) SPSS DATA FILE\0\0'), /an SPSS file.*Export/],
    ['frame.pkl', bytes('\x80\x04\x95\x10\0\0'), 'a Python pickle'],
    ['trial.sas7bdat', bytes(`${'\0'.repeat(12)}\xC2\xEA\x81\x60`), /a SAS file.*proc export/],
    ['fit.py', 'a = 1\nb = 2\nc = 3\n', 'a script'],
    [
      'fit.txt',
      'library(dplyr)\nm <- lm(y ~ a, data = d)\nsummary(m)\nplot(d$a, d$y)\n',
      'notes or a script',
    ],
    [
      'notes.txt',
      'Meeting\n\nWe look at churn, then at price.\nThe data comes on Friday.\nCheck a, b and c.\nThat is all.\n',
      'notes or a script',
    ],
  ])('%s is named', async (name, contents, what) => {
    const reading = readTable(fileOf(contents, name), {})
    await expect(reading).rejects.toThrow(what)
    await expect(reading).rejects.toMatchObject({
      code: 'bad-file',
      full: expect.toSatisfy((full) => !withFlags(full).includes('encoding')),
    })
  })

  test.each(['BMI', 'GIF', 'PAR1', 'MZ', 'ID3'])(
    'a table may start with %s, whatever its name',
    async (name) =>
      expect(
        cellsOf((await readTable(fileOf(`${name},a\n5,1\n7,2\n`, 'table.dta'), {})).table)[name],
      ).toEqual([5, 7]),
  )

  test('a byte-order mark names the encoding', async () => {
    for (const contents of [utf16, Buffer.from(utf16).swap16(), gzipSync(utf16)])
      expect(await read(contents)).toEqual(await read(table))
    expect(await read(`\uFEFF${table}`, { encoding: 'windows-1252' })).toEqual(await read(table))
  })

  test('a later file, or a CSV file with a name above, may be one column of sentences', async () => {
    const first = { table: { rows: 0, columns: [] }, source: { reading: {} } }
    const file = fileOf('text\nsee you at six\nwin a prize now\nthat is all', 'new.txt')
    expect((await read(file.bytes)).text).toHaveLength(3)
    expect((await readLaterTable(file, {}, first)).table.rows).toBe(3)
  })
})
