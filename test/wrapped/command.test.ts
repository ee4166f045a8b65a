import { execFileSync } from 'node:child_process'
import { createReadStream, existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { describe, expect, test, vi } from 'vitest'
import { range } from '../../src-main/compute/statistics.ts'
import { withFlags } from '../../src-main/hosts/cli/remedy-flags.ts'
import { joinWords, splitWords } from '../../src-shared/command-words.ts'
import { winnow } from '../support/cli.ts'
import { csvFile, scratchFolder } from '../support/scratch.ts'
import { createWorkbench } from '../support/workbench.ts'
import { fixture } from './support.ts'

const rows = range(120)
const table = {
  kind: rows.map((row) => ['p', 'q'][Math.floor(row / 12) % 2]),
  v: rows.map((row) => row % 3),
  u: rows.map((row) => row % 4),
  y: rows.map((row) => 1.5 + 2 * (row % 4) - (row % 3)),
}
const file = csvFile(table)
const setup = { target: 'y', task: 'regression' }
const serve = (...words) => [process.execPath, fixture('serve.ts'), ...words]
const pidsIn = (log) => readFileSync(log, 'utf8').trim().split('\n').map(Number)

function isRunning(pid) {
  try {
    return process.kill(pid, 0)
  } catch {
    return false
  }
}

async function opened(path = null) {
  const { call, events } = createWorkbench()
  await call('project.create', { from: { file }, setup, path })
  return {
    call,
    events,
    wrap: (words, more = {}) => call('model.wrap', { from: { command: { words, ...more } } }),
  }
}

test('the command line runs a command without a shell, and matches its inputs by name', async () => {
  const log = join(scratchFolder(), 'a b;$HOME&.log')
  const { json } = await winnow([
    'predict',
    file,
    '--command',
    joinWords(serve('frozen', log)),
    '--rows',
    '4-6',
    '--json',
  ])
  expect(json).toEqual({ classes: null, predictions: [[0], [1], [5]] })
  expect(pidsIn(log).some(isRunning)).toBe(false)
})

test('a command is sent codes with leading zeros as text, and the analyst is told', async () => {
  const codes = csvFile({ ...table, kind: table.kind.map((kind) => (kind === 'p' ? '007' : '120')) })
  const { call } = createWorkbench()
  await call('project.create', { from: { file: codes }, setup, path: null })
  const { notes } = await call('model.wrap', { from: { command: { words: serve() } } })
  expect(notes.map(withFlags)).toEqual([
    expect.stringMatching(/"kind" reach the model as text.*--kind "kind=number"/),
  ])
})

test.each([
  [
    ['True', 'FALSE', ''],
    [1, 0, -1],
  ],
  [
    ['true', 'false', 'maybe'],
    [-1, -1, -1],
  ],
])('a command is sent booleans only for a column of nothing else: %j', async (kind, expected) => {
  const { call } = createWorkbench()
  const from = { file: csvFile({ u: [1, 2, 3], v: [4, 5, 6], kind }) }
  await call('project.create', { from, setup: {}, path: null })
  await call('model.wrap', { from: { command: { words: serve('booleans') } } })
  expect((await call('model.predict', {})).predictions.flat()).toEqual(expected)
})

test('a line of words survives joining and splitting', () => {
  expect(splitWords(String.raw`C:\Py\python.exe "my model.py"  --x='a "b"' ""`)).toEqual([
    String.raw`C:\Py\python.exe`,
    'my model.py',
    '--x=a "b"',
    '',
  ])
  expect(() => splitWords('python "serve.py')).toThrow(/never closed/)
  fc.assert(
    fc.property(fc.array(fc.string()), (words) => void expect(splitWords(joinWords(words))).toEqual(words)),
    { seed: 1 },
  )
})

describe('a command that fails is ended, and the error has the end of its standard error', () => {
  test.each([
    ['hangs', /did not answer "predict" within 3 s/],
    ['dies', /ended with exit code 3/],
    ['rubbish', /printed "Loading weights\.\.\.", which is not JSON/],
    ['short', /no answer to "predict".*one for each of the 64 rows/],
    ['refuses', /could not predict \(no such column\)/],
    ['twice', /where no answer was due/],
  ])('%s', async (behaviour, cause) => {
    const log = join(scratchFolder(), 'pids')
    const { wrap } = await opened()
    const error = await wrap(serve(behaviour, log), behaviour === 'hangs' ? { timeoutSeconds: 3 } : {}).catch(
      (thrown) => thrown,
    )
    expect(error.code).toBe('bad-model')
    expect(error.message).toMatch(cause)
    expect(error.message).toMatch(/standard error:\n[^]*last words$/)
    expect(error.message.length).toBeLessThan(2000)
    expect(pidsIn(log).some(isRunning)).toBe(false)
  })

  test('a program or a folder that is not there', async () => {
    const { wrap } = await opened()
    await expect(wrap([join(scratchFolder(), 'absent')])).rejects.toThrow(/there is no program/)
    await expect(wrap(serve(), { folder: join(scratchFolder(), 'absent') })).rejects.toThrow(
      /does not exist here/,
    )
  })

  test('cancelling ends a command that hangs', async () => {
    const log = join(scratchFolder(), 'pids')
    const { call, events, wrap } = await opened()
    const outcome = wrap(serve('hangs', log)).catch((thrown) => thrown)
    await vi.waitUntil(() => existsSync(log), { timeout: 60_000 })
    await call('job.cancel', { id: events.findLast(({ job }) => job?.route === 'model.wrap').job.id })
    expect((await outcome).message).toMatch(/cancel|abort/i)
    expect(pidsIn(log).some(isRunning)).toBe(false)
  })

  test.skipIf(process.platform === 'win32').each(['timeout', 'cancel'])(
    "a %s ends a script's children too",
    async (how) => {
      const folder = scratchFolder()
      execFileSync('mkfifo', [join(folder, 'pipe')])
      const { call, events, wrap } = await opened()
      const script = ['sh', '-c', '(echo started; exec sleep 600) > pipe & wait']
      const outcome = wrap(script, { folder, timeoutSeconds: how === 'timeout' ? 1 : 600 }).catch(
        (thrown) => thrown,
      )
      // The pipe ends only when the child that holds it does.
      for await (const written of createReadStream(join(folder, 'pipe')))
        if (written.length > 0 && how === 'cancel')
          await call('job.cancel', { id: events.findLast(({ job }) => job?.route === 'model.wrap').job.id })
      expect((await outcome).message).toMatch(how === 'cancel' ? /cancel|abort/i : /did not answer/)
    },
  )
})

test("someone else's project runs nothing until its command is approved on this machine", async () => {
  const [path, log] = ['shared.winnow', 'pids'].map((name) => join(scratchFolder(), name))
  const author = await opened(path)
  await author.wrap(serve('works', log))
  await author.call('project.configure', { learner: 'wrapped' })
  await author.call('project.close', {})
  const runs = pidsIn(log).length

  const { call } = createWorkbench()
  const refused = (route, request = {}) =>
    expect(call(route, request)).rejects.toMatchObject({ code: 'needs-approval' })
  await call('project.create', { from: { file }, setup, path: null })
  await refused('model.wrap', { from: { file: path } })
  await call('project.open', { path })
  const { approved, command } = await call('model.get', {})
  expect(approved).toBe(false)
  for (const route of [
    'model.predict',
    'model.try',
    'model.wrap',
    'modelUse.compute',
    'rowShapley.compute',
    'importance.compute',
  ])
    await refused(route)
  await call('model.approve', { command: { ...command, folder: scratchFolder() } })
  await refused('model.predict')
  expect(pidsIn(log).length).toBe(runs)

  await call('model.approve', { command })
  expect((await call('model.predict', { rows: [6] })).predictions).toEqual([[5]])
})

test("a command that offers fit is refitted without each column, and gives that column's share of the variance", async () => {
  const log = join(scratchFolder(), 'pids')
  const { call, wrap } = await opened()
  await wrap(serve('works', log))
  await call('project.configure', { learner: 'wrapped', shapley: 'off' })
  const { explained, features } = await call('importance.compute', { allRows: true })
  const total = (name) => features.find((feature) => feature.name === name).total.value
  // The variances of 2u and of v are 5 and 2/3. Group means from few rows overstate each loss a little.
  expect(explained).toBeGreaterThan(0.95)
  expect(Math.abs(total('u') - 5 / (5 + 2 / 3))).toBeLessThan(0.12)
  expect(Math.abs(total('v') - 2 / 3 / (5 + 2 / 3))).toBeLessThan(0.05)
  expect(Math.abs(total('kind'))).toBeLessThan(0.03)
  expect(pidsIn(log).some(isRunning)).toBe(false)
})

test('a command without fit cannot be the learner', async () => {
  const { call, wrap } = await opened()
  await wrap(serve('frozen'))
  const ranked = call('project.configure', { learner: 'wrapped' }).then(() => call('importance.compute', {}))
  await expect(ranked).rejects.toThrow(/offers "fit"/)
})
