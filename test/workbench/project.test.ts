import { readdirSync, readFileSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { routes } from '../../src-shared/api/index.ts'
import { csvFile, scratchFile, scratchFolder } from '../support/scratch.ts'
import { smallTable } from '../support/small-table.ts'
import { createWorkbench } from '../support/workbench.ts'

const create = (call, file, more = {}) =>
  call('project.create', { from: { file }, setup: { target: 'y' }, ...more })

test('every route refuses a request that does not fit its schema', async () => {
  const { call } = createWorkbench()
  for (const name of [...Object.keys(routes), 'constructor']) {
    await expect(call(name, { unheardOf: 1 }), name).rejects.toMatchObject({
      code: 'bad-request',
      message: expect.stringMatching(/^Bad request to|^There is no route/),
    })
  }
})

test('a project reopens with its data, setup and results after its file is gone', async () => {
  const { call } = createWorkbench()
  const file = smallTable()
  await create(call, file)
  const state = await call('project.configure', { learner: 'linear', ignore: ['static'] })
  const ranking = await call('importance.compute', {})
  await call('project.close', {})
  rmSync(file)

  const later = createWorkbench()
  expect(await later.call('project.open', { path: state.path })).toEqual(state)
  expect(state.study).toMatchObject({ variables: ['a', 'b', 'noise'], workingRows: 160, sealedRows: 40 })
  expect(await later.call('importance.get', {})).toEqual({ ...ranking, stale: false, earlier: false })
  expect((await later.call('project.log', {})).map(({ text }) => text)).toContain(
    'Ignored columns: static. Learner: linear.',
  )
})

test('a result is stale after a change of data or method, and not after a pin or a tolerance', async () => {
  const { call } = createWorkbench()
  await create(call, smallTable(), { setup: { target: 'y', learner: 'linear' } })
  await call('importance.compute', {})
  const staleAfter = async (patch) =>
    (await call('project.configure', patch), await call('importance.get', {})).stale
  expect(await staleAfter({ keep: ['noise'], tolerance: 0.01 })).toBe(false)
  expect(await staleAfter({ folds: 4 })).toBe(true)
  expect(await staleAfter({ folds: 5 })).toBe(false)
  expect(await staleAfter({ seed: 1 })).toBe(true)
})

test('bad input makes no project and harms none', async () => {
  const { call } = createWorkbench()
  const folder = scratchFolder()
  const path = join(folder, 'p.winnow')
  const file = smallTable()
  const constant = csvFile({ a: Array.from({ length: 40 }, (_, row) => Math.sin(row)), y: Array(40).fill(1) })
  await expect(create(call, join(folder, 'absent.csv'), { path })).rejects.toThrow(/absent\.csv/)
  await expect(create(call, file, { path, setup: { target: 'z' } })).rejects.toThrow(/"z"/)
  await expect(create(call, constant, { path })).rejects.toThrow(/one value/)
  expect(readdirSync(folder)).toEqual([])

  await create(call, file, { path })
  await call('project.close', {})
  const before = readFileSync(path)
  await expect(create(call, file, { path, setup: { target: 'z' } })).rejects.toThrow(/"z"/)
  await expect(create(call, constant, { path })).rejects.toThrow(/already holds other data/)
  expect(readFileSync(path).equals(before)).toBe(true)
})

test('importing a file twice keeps the first project', async () => {
  const { call } = createWorkbench()
  const file = smallTable()
  await create(call, file)
  await create(call, file)
  expect((await call('project.recent', {})).map(({ name }) => name).sort()).toEqual(['table', 'table 2'])
})

test('a job reports progress, and can be cancelled without a trace', async () => {
  const { call, events } = createWorkbench()
  const names = Array.from({ length: 12 }, (_, index) => `x${index}`)
  await create(call, smallTable(names, 2000), { setup: { target: 'y', shapley: 'exact' } })
  const ranking = call('importance.compute', {}).catch((error) => error)
  const progressing = () =>
    events.find(({ job }) => job?.route === 'importance.compute' && job.progress?.done > 0)
  await call('job.cancel', { id: (await vi.waitUntil(progressing, 60_000)).job.id })
  expect(await ranking).toMatchObject({ name: 'AbortError' })
  expect(await call('importance.get', {})).toBeNull()

  await call('project.configure', { learner: 'linear', shapley: 'off' })
  expect((await call('importance.compute', {})).explained).toBeGreaterThan(0.98)
})

test('preferences that are set in quick succession are all there for the next workbench', async () => {
  const { workbench, call, folders } = createWorkbench()
  const screens = [{ path: 'a.winnow', screen: 'report' }]
  await Promise.all([call('preferences.set', { theme: 'dark' }), call('preferences.set', { screens })])
  await workbench.close()
  expect(await createWorkbench({ folders }).call('preferences.get', {})).toEqual({ theme: 'dark', screens })
})

test('preferences that cannot be saved last as long as the workbench', async () => {
  const { call } = createWorkbench({ folders: { projects: scratchFolder(), settings: smallTable() } })
  await call('preferences.set', { theme: 'dark' })
  expect(await call('preferences.get', {})).toMatchObject({ theme: 'dark' })
})

test.skipIf(process.platform === 'win32').each([
  ['deleted', (path) => rmSync(path)],
  ['moved', (path) => renameSync(path, `${path}.old`)],
  ['replaced', (path) => renameSync(scratchFile('other', 'other'), path)],
])('a change to a project whose file was %s is refused, and a copy rescues the rest', async (_, lose) => {
  const { call } = createWorkbench()
  const { path } = await call('project.create', { from: { file: smallTable() } })
  await call('project.configure', { seed: 1 })
  lose(path)
  await expect(call('project.configure', { seed: 2 })).rejects.toThrow(/deleted, moved or replaced/)
  expect((await call('project.state', {})).setup.seed).toBe(1)

  const copy = await call('project.saveCopy', { path: join(scratchFolder(), 'copy.winnow') })
  await expect(call('project.saveCopy', copy)).rejects.toThrow(/exists already/)
  expect((await call('project.open', copy)).setup.seed).toBe(1)
})
