import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { extractText, getDocumentProxy } from 'unpdf'
import { expect, onTestFinished, test } from 'vitest'
import { builtInLearners } from '../../src-main/learners/learners.ts'
import { addedSettings } from '../../src-main/store/added-settings.ts'
import { methodVersions } from '../../src-main/workbench/method-versions.ts'
import { statusOf } from '../../src-main/workbench/provenance.ts'
import { estimatorCatalog } from '../../src-shared/catalog/estimators.ts'
import { defaultSetup } from '../../src-shared/setup.ts'
import { change, raiseLearner } from '../support/later-version.ts'
import { scratchFolder } from '../support/scratch.ts'
import { smallTable } from '../support/small-table.ts'
import { createWorkbench } from '../support/workbench.ts'

const routes = {
  ranking: 'importance.get',
  interactions: 'importance.interactions.get',
  modelUse: 'modelUse.get',
  rowShapley: 'rowShapley.get',
  explanation: 'cxplain.get',
  exclusion: 'selection.get',
}

async function projectWithResults({ wrapped = false, explain = { method: 'granger' } } = {}) {
  const { call, events } = createWorkbench({ backend: 'cpu' })
  const file = smallTable()
  await call('project.create', { from: { file }, setup: { target: 'y', learner: 'linear' } })
  if (wrapped) {
    await call('selection.start', {})
    await call('selection.finish', {})
    const { path } = await call('selection.exportModel', { path: join(scratchFolder(), 'model.onnx') })
    await call('model.wrap', { from: { file: path } })
    await call('modelUse.compute', {})
  }
  await call('importance.compute', {})
  await call('importance.interactions.compute', {})
  await call('rowShapley.compute', { rows: [0, 1] })
  await call('cxplain.compute', explain)
  async function marked(mark) {
    const found = []
    for (const [name, route] of Object.entries(routes)) if ((await call(route, {}))?.[mark]) found.push(name)
    return found
  }
  async function written(route, request) {
    const { path } = await call(route, { path: join(scratchFolder(), 'out'), ...request })
    return readFileSync(path)
  }
  async function tables() {
    const texts = []
    for (const table of ['summary', 'indices', 'explanations', 'row-shapley'])
      texts.push(String(await written('report.csv', { table })))
    return texts
  }
  async function pdfText() {
    const document = await getDocumentProxy(new Uint8Array(await written('report.pdf', {})))
    return (await extractText(document, { mergePages: true })).text.replace(/\s+/g, ' ')
  }
  const notices = () => events.filter(({ kind }) => kind === 'notice').map(({ text }) => text)
  return { call, file, marked, tables, pdfText, notices }
}

async function expectStale({ call, marked }, cases) {
  const { setup } = await call('project.state', {})
  for (const [patch, stale] of cases) {
    await call('project.configure', patch)
    expect([await marked('stale'), await marked('earlier')], JSON.stringify(patch)).toEqual([stale, []])
    await call('project.configure', setup)
    expect(await marked('stale')).toEqual([])
  }
}

test('a change withdraws the results that depend on it, until it is taken back', async () => {
  await expectStale(await projectWithResults({ wrapped: true }), [
    [{ learner: 'tree' }, ['ranking', 'interactions', 'modelUse', 'exclusion']],
    [{ folds: 3 }, ['ranking', 'interactions', 'modelUse', 'exclusion']],
    [{ estimator: 'linear' }, ['ranking', 'interactions', 'exclusion']],
    [{ shapley: 'off' }, ['ranking', 'modelUse', 'exclusion']],
    [{ level: 0.8 }, ['ranking', 'interactions', 'modelUse', 'explanation']],
    [{ keep: ['a'], tolerance: 0.01, metric: 'mae', costs: [{ column: 'a', cost: 1 }] }, []],
    [{ seed: 1 }, Object.keys(routes)],
    [{ ignore: ['noise'] }, Object.keys(routes)],
  ])
})

test('without a wrapped model, explanations depend on the learner that stands in for one', async () => {
  const project = await projectWithResults()
  await project.call('project.configure', { estimator: 'linear' })
  await project.call('importance.compute', {})
  await project.call('importance.interactions.compute', {})
  await expectStale(project, [
    [{ learner: 'tree' }, ['rowShapley', 'explanation']],
    [{ folds: 3 }, []],
  ])
})

test('a new default neither withdraws a result nor makes it pass for one of that default', async () => {
  const { call, marked } = await projectWithResults()
  change(defaultSetup, { level: 0.8 })
  expect(await marked('stale')).toEqual([])
  await call('project.configure', { level: defaultSetup.level })
  expect(await marked('stale')).toContain('ranking')
})

test('a result that is older than a setting was made with the value that changes nothing', () => {
  addedSettings.novel = 'as before'
  onTestFinished(() => delete addedSettings.novel)
  const made = { settings: {}, variables: null, versions: {} }
  const isStale = (novel) => statusOf(made, { ...made, settings: { novel } }).stale
  expect([isStale('as before'), isStale('the new default')]).toEqual([false, true])
})

test('a new version marks the results of its method, and no others', async () => {
  const { marked } = await projectWithResults({ wrapped: true })
  for (const [record, name, earlier] of [
    [builtInLearners.tree, 'version', []],
    [builtInLearners.linear, 'version', ['ranking', 'interactions', 'modelUse', 'exclusion']],
    [estimatorCatalog.groups, 'version', []],
    [estimatorCatalog.learner, 'version', ['ranking', 'interactions', 'modelUse', 'exclusion']],
    [methodVersions, 'selection', ['exclusion']],
    [methodVersions, 'rowShapley', ['rowShapley']],
    [methodVersions, 'omega', ['explanation']],
    [methodVersions, 'explainer', []],
  ]) {
    const undo = change(record, { [name]: record[name] + 1 })
    expect([await marked('earlier'), await marked('stale')]).toEqual([earlier, []])
    undo()
  }
})

test.each([{ method: 'granger' }, { members: 2 }])(
  'an earlier learner’s results are exported cell for cell and marked, until they are computed again: %j',
  async (explain) => {
    const { call, marked, tables, pdfText, notices } = await projectWithResults({ explain })
    const before = await tables()
    expect(await pdfText()).not.toContain('earlier version')

    raiseLearner('linear')
    expect(await tables()).toEqual(before)
    const mark =
      'given as computed then: the indices, the interactions, the explanations and the Shapley values'
    expect(await pdfText()).toContain(mark)
    expect(notices().join()).toContain(mark)

    await call('importance.compute', {})
    await call('cxplain.compute', explain)
    expect(await marked('earlier')).toEqual(['interactions', 'rowShapley'])
    expect((await tables()).map((text, at) => text === before[at])).toEqual([false, false, false, true])
    await call('project.configure', { seed: 1 })
    expect(await marked('earlier')).toEqual([])
  },
)

test('a later learner is never asked for a row of an earlier explanation', async () => {
  const { call, file } = await projectWithResults({ explain: { method: 'granger', trainRows: 20 } })
  const page = { from: 0, count: 200 }
  const { rows } = await call('cxplain.rows', page)
  expect(rows).toHaveLength(160)

  raiseLearner('linear')
  const kept = (await call('cxplain.rows', page)).rows
  expect(kept).toHaveLength(20)
  expect(rows.map((row) => ({ ...row, predicted: null }))).toEqual(expect.arrayContaining(kept))
  expect((await call('cxplain.get', {})).warnings.join()).toContain('kept Ω for 20 rows')
  await call('cxplain.apply', { file })
  await expect(call('cxplain.rows', { ...page, source: 'applied' })).rejects.toThrow(/compute it again/)
})

test('a new version of an estimator takes nothing from the cache', async () => {
  const { call } = await projectWithResults()
  const before = await call('importance.compute', {})
  // Under the old learner's fingerprint, so that only the estimator's version tells the cached fits from new ones.
  const { linear, tree } = builtInLearners
  change(builtInLearners, { linear: { ...linear, predictOutOfFold: tree.predictOutOfFold } })
  await call('project.configure', { tolerance: 0.01 })
  expect((await call('importance.compute', {})).explained).toBe(before.explained)
  change(estimatorCatalog.learner, { version: estimatorCatalog.learner.version + 1 })
  expect((await call('importance.compute', {})).explained).not.toBe(before.explained)
})
