import { readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import Papa from 'papaparse'
import Database from 'better-sqlite3'
import { extractText } from 'unpdf'
import { expect, test } from 'vitest'
import { writeAtomically } from '../../src-main/compute/write-atomically.ts'
import { snippetsFor } from '../../src-main/report/snippets.ts'
import { formatEstimate } from '../../src-shared/format.ts'
import { reportOf } from '../support/pdf.ts'
import { scratchFile, scratchFolder } from '../support/scratch.ts'
import { smallTable } from '../support/small-table.ts'
import { createWorkbench } from '../support/workbench.ts'

const longName = 'a_very_long_name_'.repeat(12)
const names = ['=SUM(A1)', 'Größe Ωμέγα Вес', '<b>{x|y}</b> & 温度 収入ひら 고객 ก', longName]

async function finishedProject() {
  const { call, events } = createWorkbench()
  const file = smallTable(names)
  await call('project.create', { from: { file }, setup: { target: 'y', learner: 'linear' } })
  const ranking = await call('importance.compute', {})
  await call('selection.start', {})
  await call('selection.remove', { columns: [longName], note: '@risk: costly to collect' })
  await call('selection.run', { until: 'recommendation' })
  const selection = await call('selection.finish', {})
  expect(selection.holdout.kept).toEqual(names.slice(0, 2))
  const folder = scratchFolder()
  return {
    call,
    events,
    file,
    ranking,
    selection,
    pdf: (paper) => reportOf(call, paper),
    csv: async (table) =>
      readCsv((await call('report.csv', { path: join(folder, 'table.csv'), table })).path),
  }
}

const readCsv = (path) => Papa.parse(readFileSync(path, 'utf8'), { header: true, skipEmptyLines: true }).data

test('a sealed test or a later check that failed is on page 1', async () => {
  const { call, pdf, file } = await finishedProject()
  await call('selection.finish', { columns: [names[1]] })
  const reversed = readCsv(file).map((row) => ({ ...row, y: -row.y }))
  await call('recheck.compute', { path: scratchFile('march.csv', Papa.unparse(reversed)), select: false })
  const [page] = (await extractText((await pdf('a4')).document)).text
  expect(page.replace(/\s+/g, ' ')).toMatch(
    /failed the sealed test.*later check on march.csv .* failed.*Conclusion/,
  )
})

test('the PDF gives the conclusion first, and the figures and names as they are', async () => {
  const { pdf, ranking, selection, events } = await finishedProject()
  const { document, text } = await pdf('letter')
  const order = [
    'Conclusion',
    'The final model',
    'Data',
    'Model',
    'Importance',
    'The exclusion path',
    'Why each column went',
    'Decision log',
    'The sealed test',
    'Substitutes and stability',
    'Methods and limits',
    'What reproduces this',
  ]
  expect((await document.getOutline()).map(({ title }) => title)).toEqual(order)
  for (const expected of [
    selection.holdout.text,
    formatEstimate(ranking.features[0].total),
    formatEstimate(selection.branches[0].steps[0].measured),
    'Higher =SUM(A1) raises the predicted y.',
    'These rows also chose the columns',
    'Calibration slope and intercept',
    'No kept column has a gap.',
    'Größe Ωμέγα Вес',
    '<b>{x|y}</b> & 温度 収入ひら 고객 <U+0E01>',
    '@risk: costly to collect',
    `Page ${document.numPages} of ${document.numPages}`,
  ]) {
    expect(text).toContain(expected)
  }
  expect(events).toContainEqual({ kind: 'notice', text: expect.stringContaining('cannot draw 1 character') })

  for (let number = 1; number <= document.numPages; number++) {
    const page = await document.getPage(number)
    expect(page.view).toEqual([0, 0, 612, 792])
    const { items } = await page.getTextContent()
    expect(
      items
        .filter(({ str, transform, width }) => str.trim() && transform[4] + width > 612 - 40)
        .map(({ str }) => str),
    ).toEqual([])
  }
})

test('a result that a change has outdated is named and left out', async () => {
  const { call, pdf, csv, ranking } = await finishedProject()
  await call('project.configure', { learner: 'tree' })
  const { text } = await pdf()
  expect(text).toMatch(/Left out, because .* the indices and the exclusion/)
  expect(text).not.toContain(formatEstimate(ranking.features[0].shapley))
  await expect(csv('steps')).rejects.toThrow(/out of date/)
  expect(await call('report.snippets', {})).toBeNull()
})

test('the CSV tables hold every digit, the original cells, and no live formula', async () => {
  const { csv, file, ranking, selection } = await finishedProject()
  const summary = await csv('summary')
  expect(summary.map(({ column, decision }) => [column, decision])).toEqual([
    ["'=SUM(A1)", 'kept'],
    [names[1], 'kept'],
    [names[2], 'removed'],
    [longName, 'removed'],
  ])
  expect(summary[3]).toMatchObject({ path_step: '1', note: "'@risk: costly to collect" })
  expect((await csv('indices')).map((row) => Number(row.shapley))).toEqual(
    ranking.features.map(({ shapley }) => shapley.value),
  )
  expect((await csv('steps')).slice(1).map((row) => Number(row.measured_loss))).toEqual(
    selection.branches[0].steps.map(({ measured }) => measured.value),
  )
  expect((await csv('reduced')).map(Object.values)).toEqual(
    readCsv(file).map((row) => [row[names[0]], row[names[1]], row.y]),
  )
})

test('a snippet keeps an awkward name as one name', () => {
  const awkward = ['a"; DROP TABLE t; --', "it's\\here"]
  const { python, sql } = snippetsFor(awkward)
  expect(python).toBe('kept = [\n    "a\\"; DROP TABLE t; --",\n    "it\'s\\\\here",\n]')
  const database = new Database(':memory:').exec(
    'CREATE TABLE your_table ([a"; DROP TABLE t; --], [it\'s\\here])',
  )
  expect(
    database
      .prepare(sql)
      .columns()
      .map(({ name }) => name),
  ).toEqual(awkward)
})

test('an export that fails leaves the earlier file', async () => {
  const path = scratchFile('out.csv', 'earlier')
  function* failing() {
    yield 'half'
    throw new Error('stopped')
  }
  await expect(writeAtomically(path, failing())).rejects.toThrow('stopped')
  expect([readdirSync(dirname(path)), readFileSync(path, 'utf8')]).toEqual([['out.csv'], 'earlier'])
  await expect(writeAtomically(join(path, '..', 'absent', 'out.csv'), ['x'])).rejects.toThrow(
    /folder does not exist/,
  )
})

test('a report of outdated steps does not deny that the sealed test was opened', async () => {
  const { call, pdf } = await finishedProject()
  await call('project.configure', { learner: 'tree' })
  expect((await pdf()).text).toContain('the sealed test was opened once under earlier ones')
})

test('the PDF says when the path or the pins no longer fit the finished choice', async () => {
  const { call, pdf } = await finishedProject()
  expect((await pdf()).text).not.toMatch(/do not lead to|Pinned after/)
  await call('selection.goTo', { position: 1 })
  await call('selection.remove', { columns: [names[0]] })
  const moved = (await pdf()).text
  expect(moved).toContain('are of the 2 columns that you finished with')
  expect(moved).not.toMatch(/do not lead to|Winnow recommended/)
  await call('selection.finish', { columns: [names[1], longName] })
  await call('selection.pin', { column: names[2], pinned: true })
  const { text } = await pdf()
  expect(text).toContain('These steps do not lead to the kept columns')
  expect(text).toContain('Pinned after the sealed test')
})

test('a later tolerance does not pass the choice off as the recommended one', async () => {
  const { call, pdf } = await finishedProject()
  await call('selection.finish', { columns: [names[0]] })
  const { branches } = await call('project.configure', { tolerance: 0.9 }).then(() =>
    call('selection.get', {}),
  )
  expect(branches[0].recommendation.kept).toEqual([names[0]])
  const { text } = await pdf()
  expect(text).toContain(`Winnow recommended ${names[0]} and ${names[1]}`)
  expect(text).toContain('At the final test it was: Keep 2 of the 4')
  expect(text).toContain('The verdict is by R², with no tolerance.')
})

test('substitutes that were found for another set are left out', async () => {
  const { call, pdf } = await finishedProject()
  await call('project.configure', { folds: 3 })
  await call('selection.start', {})
  await call('selection.remove', {})
  await call('selection.substitutes', {})
  expect((await pdf()).text).toContain('Loss without it')
  await call('selection.remove', {})
  expect((await pdf()).text).toContain('Not computed for this choice: substitutes')
})
