import { copyFileSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import { describe, expect, test } from 'vitest'
import { packagePath } from '../../src-main/compute/locations.ts'
import { migrations } from '../../src-main/store/migrations.ts'
import { methodVersions } from '../../src-main/workbench/method-versions.ts'
import { defaultSetup } from '../../src-shared/setup.ts'
import { winnow } from '../support/cli.ts'
import { editProject } from '../support/edit-project.ts'
import { change, raiseLearner } from '../support/later-version.ts'
import { scratchFolder } from '../support/scratch.ts'
import { createWorkbench } from '../support/workbench.ts'

const fixture = (name) => packagePath('test', 'fixtures', 'projects', name)

function copyOf(name, statement) {
  const path = join(scratchFolder(), 'kept.winnow')
  copyFileSync(fixture(`${name}.winnow`), path)
  if (statement) new Database(path).exec(statement).close()
  return path
}

async function opened(path) {
  const { call, workbench } = createWorkbench()
  return { call, workbench, state: await call('project.open', { path }) }
}

/** Every recorded figure must stand. A metric that did not exist then may be shown beside them, as a new field may. */
async function expectAnswers(call, name) {
  const recorded = readFileSync(fixture(`${name}.json`), 'utf8')
  const isKnown = (entry) => !entry?.metric || recorded.includes(`"${entry.metric}"`)
  const withKnownMetrics = (_, value) => (Array.isArray(value) ? value.filter(isKnown) : value)
  for (const [route, answer] of Object.entries(JSON.parse(recorded))) {
    expect([answer].flat()[0], route).toBeTruthy()
    expect(JSON.parse(JSON.stringify(await call(route, {}), withKnownMetrics)), route).toMatchObject(answer)
  }
}

describe.each(migrations.map((_, index) => `format-${index + 1}`))('a project of %s', (name) => {
  test('opens whole, and work goes on', async () => {
    const { call } = await opened(copyOf(name))
    await expectAnswers(call, name)
    expect((await call('model.predict', { rows: [0] })).predictions[0]).toHaveLength(3)
    expect((await call('cxplain.rows', { from: 0, count: 2 })).rows).toHaveLength(2)
    await call('report.pdf', { path: join(scratchFolder(), 'report.pdf') })
    if ((await call('selection.get', {})).earlier) await call('selection.start', {})
    await call('selection.goTo', { position: 0 })
    const { branches, activeBranch } = await call('selection.remove', {})
    expect(branches.find(({ id }) => id === activeBranch).position).toBe(1)
  })

  test('gives the same answers once its learner has changed', async () => {
    raiseLearner('linear')
    const { call } = await opened(copyOf(name))
    await expectAnswers(call, name)
    expect(await call('importance.get', {})).toMatchObject({ earlier: true })
  })
})

test('an explainer of format 1 is given as the paper’s, by an earlier version, and its rows are still measured', async () => {
  // Its model reads a category, which would make the model's answers earlier too.
  change(methodVersions, { writtenCells: 1 })
  const { call } = await opened(copyOf('format-1'))
  expect(await call('cxplain.get', {})).toMatchObject({
    earlier: true,
    against: 'label',
    joint: false,
    settings: { paper: true },
  })
  const { rows } = await call('cxplain.rows', { from: 0, count: 5, measure: true })
  expect(rows.some(({ measured }) => measured)).toBe(true)
})

// Made by commit 21c6c80, on penguins.csv with --target Species: `rank --sample 60 --shapley off --folds 3`, then
// `explain --method granger` with the masks sample, mean and zero, and with `--mask mean --level 0.8`. The CSV is its export.
describe('a project of the first release with its default learner', () => {
  const name = 'format-1-granger'
  const exported = readFileSync(fixture(`${name}.csv`), 'utf8')

  test('keeps that learner, its stale ranking stale and its rows, whatever the default and the learner become', async () => {
    change(defaultSetup, { learner: 'forest' })
    raiseLearner('boosted')
    const { call, state } = await opened(copyOf(name))
    expect(state.setup.learner).toBe('boosted')
    expect(await call('importance.get', {})).toMatchObject({ stale: true, earlier: false })
    expect(await call('cxplain.get', {})).toMatchObject({ stale: false, earlier: true, warnings: [] })
    const { path } = await call('report.csv', {
      table: 'explanations',
      path: join(scratchFolder(), 'rows.csv'),
    })
    expect(readFileSync(path, 'utf8')).toBe(exported)
  })

  test('never takes the cached rows of another mask for its own', async () => {
    raiseLearner('boosted')
    const key =
      "SELECT substr(key, 1, 49) FROM cache WHERE key GLOB 'cxplain*' ORDER BY written LIMIT 1 OFFSET 48"
    const { call } = await opened(copyOf(name, `DELETE FROM cache WHERE key GLOB (${key}) || '*'`))
    expect((await call('cxplain.rows', { from: 0, count: 344 })).rows).toEqual([])
    expect((await call('cxplain.get', {})).warnings.join()).toContain('kept Ω for 0 rows')
  })

  test('is marked on the command line', async () => {
    const path = copyOf(name)
    await (await opened(path)).workbench.close()
    const lower = `UPDATE documents SET body = json_set(body, '$.provenance.versions.learner', 0) WHERE kind = 'cxplain'`
    editProject(path, lower)
    const out = join(scratchFolder(), 'rows.csv')
    const report = await winnow(['report', path, '--table', 'explanations', '--out', out])
    expect(readFileSync(out, 'utf8')).toBe(exported)
    const explain = await winnow(['explain', path, '--json'])
    expect(explain.json.earlier).toBe(true)
    for (const { stderr } of [report, explain]) expect(stderr).toMatch(/earlier version .*: the explanations/)
  })
})

// Made by commit 21c6c80, on pandas-index-after-sample.csv: `select --target churn --learner linear --shapley off`.
test('a project of the first release keeps a shuffled index that it had as a feature, and its choice', async () => {
  const { call, state } = await opened(copyOf('format-1-index'))
  expect(state.setup.include).toEqual(['column1'])
  expect(await call('selection.get', {})).toMatchObject({
    stale: false,
    holdout: { kept: ['column1'], rows: 28 },
  })
})
