// Saves a small project that uses every part of the current format, with its routes' answers, for the tests to keep.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import { routes, type RouteName } from '../src-shared/api/index.ts'
import { packagePath } from '../src-main/compute/locations.ts'
import { migrations } from '../src-main/store/migrations.ts'
import { Workbench } from '../src-main/workbench/workbench.ts'

const stem = packagePath('test', 'fixtures', 'projects', `format-${migrations.length}`)
const scratch = mkdtempSync(join(tmpdir(), 'winnow-'))
const file = packagePath('examples', 'penguins.csv')
const workbench = new Workbench({
  emit() {},
  backend: 'cpu',
  folders: { projects: scratch, settings: scratch },
})
const { call } = workbench

const { path, source } = await call('project.create', { from: { file } })
const [target, island, beakLength] = source.columns
await call('project.configure', {
  target,
  learner: 'linear',
  protect: [island],
  costs: [{ column: beakLength, cost: 5 }],
  repairs: [{ kind: 'valid-range', column: beakLength, min: 33, max: null }],
})
await call('learnerScores.compute', {})
await call('importance.compute', {})
await call('importance.interactions.compute', {})
await call('selection.start', {})
await call('selection.remove', { note: 'A note.' })
await call('selection.branch', { ordering: 'shapley' })
await call('selection.run', { until: 'recommendation' })
await call('selection.finish', {})
const model = await call('selection.exportModel', { path: join(scratch, 'model.onnx') })
await call('model.wrap', { from: { file: model.path } })
await call('selection.finish', {})
await call('selection.budgets', {})
await call('selection.substitutes', {})
await call('selection.stability', { resamples: 2 })
await call('selection.nested', { folds: 2 })
await call('description.compute', {})
await call('modelUse.compute', {})
await call('rowShapley.compute', { rows: [0, 1] })
await call('cxplain.compute', { members: 2 })
await call('recheck.compute', { path: file, select: false })

// Preferences are the machine's, and three classes can have no directions.
const unsaved = ['preferences.get', 'monotoneCost.get']
const saved = Object.keys(routes).filter((name) => name.endsWith('.get') && !unsaved.includes(name))
const answers: Record<string, unknown> = {}
for (const name of ['project.log', ...saved]) answers[name] = await workbench.handle(name as RouteName, {})
await workbench.close()

rmSync(`${stem}.winnow`, { force: true })
const database = new Database(path as string)
database.exec('DELETE FROM cache').prepare('VACUUM INTO ?').run(`${stem}.winnow`)
database.close()
// Sentences that are put together at each reading may be reworded, and `earlier` changes with each version of a method.
function withoutWording(this: object, key: string, value: unknown): unknown {
  return (key === 'text' && !('at' in this)) || key === 'warnings' || key === 'earlier' ? undefined : value
}
writeFileSync(`${stem}.json`, `${JSON.stringify(answers, withoutWording)}\n`)
rmSync(scratch, { recursive: true })
