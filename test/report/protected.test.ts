import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import { expect, test } from 'vitest'
import { packagePath } from '../../src-main/compute/locations.ts'
import { createRandom, randomNormal } from '../../src-main/compute/random.ts'
import { range } from '../../src-main/compute/statistics.ts'
import { describeMembers } from '../../src-shared/column-groups.ts'
import { describeProtection } from '../../src-shared/present/protection.ts'
import { reportOf } from '../support/pdf.ts'
import { csvFile, scratchFile, scratchFolder } from '../support/scratch.ts'
import { createWorkbench } from '../support/workbench.ts'

const rows = range(360)
const random = createRandom(3)
const draw = () => rows.map(() => Number(randomNormal(random).toFixed(3)))
const [a, error] = [draw(), draw()]
const code = rows.map((row) => (row % 12) + 1)
const flag = code.map((value) => Number(value === 7))
const y = rows.map((row) => a[row] + 2 * flag[row] + 0.3 * error[row])

async function finished(columns, setup) {
  const { call } = createWorkbench()
  const file = csvFile({ a, flag, ...columns, y })
  await call('project.create', {
    from: { file },
    setup: { target: 'y', learner: 'linear', shapley: 'off', folds: 3, ...setup },
  })
  await call('selection.start', {})
  return { call, holdout: (await call('selection.finish', {})).holdout }
}

test('one of twelve groups that is given away is found, and a check that cannot be made is told', async () => {
  const { call, holdout } = await finished(
    {
      region: code.map((value) => `r${value}`),
      code,
      unrelated: rows.map((row) => (row < 3 ? 'rare' : `u${Math.floor(random() * 12)}`)),
      sparse: rows.map((row) => (row < 6 ? row % 2 : '')),
    },
    { protect: ['region', 'code', 'unrelated', 'sparse'] },
  )
  expect(holdout.proxies).toMatchObject([
    { column: 'region', score: 1, group: { name: 'r7', auc: 1 }, through: ['flag'] },
    { column: 'code', metric: 'r2', group: { name: '7', auc: 1 }, through: ['flag'] },
    {
      column: 'unrelated',
      group: null,
      isClear: false,
      sentence: expect.stringContaining('alone: 1 group.'),
    },
  ])
  const [first] = (await reportOf(call)).pages
  expect(first).toContain('pick out its group r7 with an AUC of 1.000')
  expect(first).toContain('give away sparse could not be checked')
  expect(first).not.toContain('predict unrelated')
})

test('a wrapped model that reads a protected column is named, and no export takes the column for its group', async () => {
  const { call } = await finished({}, {})
  const model = await call('selection.exportModel', { path: join(scratchFolder(), 'old.onnx') })
  await call('model.wrap', { from: { file: model.path } })
  const { setup } = await call('project.configure', {
    protect: ['flag'],
    columnGroups: [{ name: 'flag', members: ['a', 'flag'] }],
  })
  const warning = 'Your model old.onnx reads the protected column flag.'
  expect((await call('model.get', {})).notes).toContain(warning)
  await call('selection.start', {})
  const { holdout } = await call('selection.finish', {})
  expect(describeProtection(holdout)[0]).toEqual({ text: warning, isWarning: true })

  expect((await call('report.snippets', {})).python).toBe('kept = [\n    "a",\n]')
  expect([['a', 'flag'], ['f*']].map((members) => describeMembers(members, setup))).toEqual([
    'a',
    'f*, without flag',
  ])
})

test('a project of the first release tells which protected columns its tested model read', async () => {
  const path = scratchFile(
    'old.winnow',
    readFileSync(packagePath('test', 'fixtures', 'projects', 'format-1.winnow')),
  )
  const reads = `UPDATE documents SET body = json_set(body, '$.binding.inputs[0].column', 'Island') WHERE kind = 'wrapped-model'`
  new Database(path).exec(reads).close()
  const { call } = createWorkbench()
  await call('project.open', { path })
  const { models } = (await call('selection.get', {})).holdout
  expect(models.map(({ protectedInputs }) => protectedInputs)).toEqual([['Island'], [], []])
})
