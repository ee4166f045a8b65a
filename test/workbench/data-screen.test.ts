import { utils, write } from '@e965/xlsx'
import { expect, test } from 'vitest'
import { range } from '../../src-main/compute/statistics.ts'
import { keptReading } from '../../src-main/store/format-2/reading.ts'
import { typedNumbers } from '../../src-shared/typed-numbers.ts'
import { winnow } from '../support/cli.ts'
import { csvFile, scratchFile } from '../support/scratch.ts'
import { cellsOf, readContents } from '../support/tables.ts'
import { createWorkbench } from '../support/workbench.ts'

const rows = range(60)
const columns = {
  a: rows.map((row) => (row * 7) % 23),
  b: rows.map((row) => (row * 5) % 17),
  kind: rows.map((row) => ['cat', 'dog', 'eel'][row % 3]),
}
const filter = (column, comparison, value) => ({ kind: 'row-filter', column, comparison, value })

async function opened(setup, file = csvFile(columns)) {
  const { call, events } = createWorkbench()
  await call('project.create', { from: { file }, setup, path: null })
  return { call, events }
}

test.each([
  ['9,99', { decimal: ',' }, ['9.99']],
  ['9,99; -1.250,5, 1.000', { decimal: ',' }, ['9.99', '-1250.5', '1000']],
  ['9,99', { delimiter: ';' }, ['9.99']],
  ['9,99', { decimal: '.' }, ['9', '99']],
  ['0,99999 -1,-2', {}, ['0', '99999', '-1', '-2']],
  ['1,000, 9.5', { decimal: '.' }, ['1000', '9.5']],
])('%j is typed for a file read as %j', (typed, reading, numbers) =>
  expect(typedNumbers(typed, reading)).toEqual(numbers),
)

test('the command line asks what 9,99 is in a file with decimal commas', async () => {
  const file = scratchFile('a.csv', 'x;y\n9,99;1\n9;2\n99;4\n')
  const unsure = await winnow(['inspect', file, '--missing', 'x=9,99'])
  expect([unsure.status, unsure.stderr]).toEqual([2, expect.stringContaining('could be read two ways')])
  expect((await winnow(['inspect', file, '--missing', 'x="9,99"', '--json'])).json.columns[0].missing).toBe(1)
})

test('another sheet keeps the settings that still apply, and says what goes', async () => {
  const sheetOf = (names) =>
    utils.aoa_to_sheet([names, ...rows.map((row) => Object.values(columns).map((cells) => cells[row]))])
  const book = utils.book_new(sheetOf(['a', 'b', 'kind']), 'First')
  utils.book_append_sheet(book, sheetOf(['a', 'c', 'sort']), 'Second')
  const repairs = [filter('a', '>', '0'), filter('kind', '!=', 'eel')]
  const setup = {
    target: 'kind',
    positiveClass: 'cat',
    keep: ['a', 'g'],
    columnGroups: [{ name: 'g', members: ['b'] }],
    repairs,
  }
  const { call, events } = await opened(setup, scratchFile('two.xlsx', write(book, { type: 'buffer' })))
  expect(await call('project.reread', { reading: { sheet: 'Second' } })).toMatchObject({
    source: { columns: ['a', 'c', 'sort'] },
    setup: { target: null, positiveClass: null, keep: ['a'], columnGroups: [], repairs: [repairs[0]] },
  })
  expect(events.findLast(({ kind }) => kind === 'notice').text).toContain('Target: none')
})

test('taking back a filter takes with it a positive class that no longer fits, and no other', async () => {
  const two = filter('kind', '!=', 'eel')
  const { call } = await opened({
    target: 'kind',
    positiveClass: 'cat',
    repairs: [two, filter('a', '>', '0')],
  })
  expect((await call('project.configure', { repairs: [two] })).setup.positiveClass).toBe('cat')
  expect(await call('project.configure', { repairs: [] })).toMatchObject({
    obstacle: null,
    setup: { positiveClass: null },
  })
})

test('a refusal names the repair that causes it', async () => {
  const { call } = await opened({ target: 'kind' })
  const merge = { kind: 'merge-classes', column: 'kind', classes: ['cat', 'dog'], into: 'pet' }
  const configure = (...repairs) => call('project.configure', { repairs })
  await expect(configure(merge, filter('a', '>', '0'), filter('kind', '!=', 'cat'))).rejects.toThrow(
    /no value "cat".*a repair: .*merged into "pet"/,
  )
  await expect(configure(filter('a', '>', '9'), filter('a', '<', '5'))).rejects.toThrow(
    /"a" < 5 .*no row.*a repair: .*"a" > 9/,
  )
  await expect(configure(filter('kind', '=', 'pet'))).rejects.toThrow(
    /cannot apply: Only rows where "kind" = pet/,
  )
  expect(JSON.stringify((await configure(filter('kind', '=', 'cat'))).obstacle)).toMatch(
    /a repair: Only rows where/,
  )
})

test('a column is in one group, whatever their names', async () => {
  const { call } = await opened({})
  for (const name of ['g', 'h']) {
    const columnGroups = [
      { name: 'g', members: ['a', 'b'] },
      { name, members: ['b*'] },
    ]
    await expect(call('project.configure', { columnGroups })).rejects.toThrow(/"b" is .* "g"/)
  }
})

test('the file of a project of the first release gives the rows and cells that it gave then', async () => {
  const lines = rows.slice(0, 20).map((row) => `${columns.kind[row]},${100 + 3 * row} kg,08:${10 + row}`)
  const contents = `kind,mass,at\n,in kg,hh:mm\n${lines.join('\n')}\nalle,2570 kg,\nTotal,2570 kg,`
  const notes = [
    'Dropped line 2, which has units or remarks ("in kg") and no values.',
    '"mass" is read as numbers, without the unit "kg".',
  ]
  const { reading, notations } = keptReading({
    columns: ['kind', 'mass', 'at'],
    reading: { header: true, skipRows: 0 },
    notes,
  })
  const { mass, at } = cellsOf((await readContents(contents, reading)).table)
  expect([mass.length, mass.at(-1), at[0]]).toEqual([21, 2570, '08:10'])
  expect(notations).toEqual([{ column: 'mass', kind: 'unit', unit: 'kg' }])
})
