import { copyFileSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import Papa from 'papaparse'
import { expect, test } from 'vitest'
import { packagePath } from '../../src-main/compute/locations.ts'
import { methodVersions } from '../../src-main/workbench/method-versions.ts'
import { editProject } from '../support/edit-project.ts'
import { change, raiseLearner } from '../support/later-version.ts'
import { csvFile, scratchFolder } from '../support/scratch.ts'
import { createWorkbench } from '../support/workbench.ts'
import { activeIn, openTable, smallTable } from './tables.ts'

async function exported(call, table) {
  const { path } = await call('report.csv', { path: join(scratchFolder(), 'out.csv'), table })
  return readFileSync(path, 'utf8')
}

async function reopened(path) {
  const made = createWorkbench()
  await made.call('project.open', { path })
  return made
}

test('a selection by an earlier method is shown, exported and checked as it was, and takes no more steps', async () => {
  const { call, act, select, events } = await openTable(smallTable(), { learner: 'linear' })
  const { branches, holdout } = await select()
  const tables = async () => [
    await exported(call, 'steps'),
    await exported(call, 'summary'),
    await exported(call, 'reduced'),
  ]
  const before = await tables()

  raiseLearner('linear')
  expect(await call('selection.get', {})).toMatchObject({ earlier: true, stale: false, branches, holdout })
  expect(await tables()).toEqual(before)
  await expect(act('remove')).rejects.toThrow(/earlier version.*Start the exclusion again/)
  const { scores } = await call('recheck.compute', { path: csvFile(smallTable(2)), select: false })
  expect(scores[0].sealed).toEqual(holdout.metrics[0].kept)
  expect(events).toContainEqual({
    kind: 'notice',
    text: expect.stringMatching(/earlier version.*final choice/),
  })
  expect(await call('selection.start', {})).toMatchObject({ earlier: false, holdout: null, timesOpened: 1 })
})

test("an earlier rule's verdicts stand until the analyst changes what decides them", async () => {
  const path = join(scratchFolder(), 'earlier.winnow')
  const first = await openTable(smallTable(), { learner: 'linear' }, path)
  const { branch } = await first.select()
  await first.workbench.close()
  change(methodVersions, { selection: methodVersions.selection + 1 })
  editProject(
    path,
    `UPDATE documents SET body = json_set(body, '$.verdicts.recommendations[0].position', 1,
      '$.verdicts.conclusion.text', 'As it was.') WHERE kind = 'selection'`,
  )
  const { call } = await reopened(path)
  async function verdictsUnder(setup) {
    await call('project.configure', setup)
    const selection = await call('selection.get', {})
    return [selection.earlier, activeIn(selection).recommendation.position, selection.holdout.text]
  }
  expect(await verdictsUnder({})).toEqual([true, 1, 'As it was.'])
  expect(await verdictsUnder({ keep: ['strong'] })).toEqual([true, branch.position, 'As it was.'])
  expect(await verdictsUnder({ keep: [], tolerance: 0.3 })).toEqual([true, 4, 'As it was.'])
  expect(await verdictsUnder({ tolerance: null })).toEqual([true, 1, 'As it was.'])
})

const fixture = (name) => packagePath('test', 'fixtures', 'projects', name)

async function openFormat1(statement = '') {
  const path = join(scratchFolder(), 'kept.winnow')
  copyFileSync(fixture('format-1.winnow'), path)
  new Database(path).exec(statement).close()
  return (await reopened(path)).call
}

function withoutReasons(csv) {
  const rows = Papa.parse(csv, { skipEmptyLines: true }).data
  return `\ufeff${Papa.unparse(rows.map((cells) => cells.slice(0, rows[0].indexOf('reason_code'))))}\r\n`
}

// Commit 21c6c80 wrote the expected file.
test('a selection of format 1 has the verdicts and the tables that the first release gave', async () => {
  const call = await openFormat1()
  const { branches, holdout } = await call('selection.get', {})
  expect({
    recommendations: branches.map(({ recommendation }) => ({ ...recommendation, stops: undefined })),
    conclusion: [holdout.text, ...holdout.warnings],
    steps: await exported(call, 'steps'),
    summary: withoutReasons(await exported(call, 'summary')),
  }).toEqual(JSON.parse(readFileSync(fixture('format-1-selection.json'), 'utf8')))
})

test('format 1 remembers that its sealed test has seen one choice only', async () => {
  const call = await openFormat1()
  const { kept } = (await call('selection.get', {})).holdout
  await call('selection.start', {})
  const isWarned = async (columns) =>
    /has been opened/.test((await call('selection.finish', { columns })).holdout.warnings.join())
  expect([await isWarned(kept), await isWarned(kept.slice(1))]).toEqual([false, true])
})

test('a selection of format 1 whose metric did not suit opens, and says so', async () => {
  const call = await openFormat1(
    `UPDATE documents SET body = json_set(body, '$.metric', 'mae') WHERE kind = 'setup'`,
  )
  expect(await call('selection.get', {})).toMatchObject({
    metric: 'r2',
    refusal: expect.stringContaining('MAE does not suit'),
  })
})
