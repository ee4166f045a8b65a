import { expect, onTestFinished, test, vi } from 'vitest'
import { Pool } from '../../src-main/compute/pool.ts'
import { smallTable } from '../support/small-table.ts'
import { createWorkbench } from '../support/workbench.ts'

async function started(looksAhead) {
  const tasks = vi.spyOn(Pool.prototype, 'run').mockClear()
  onTestFinished(() => tasks.mockRestore())
  const { call, events } = createWorkbench({ looksAhead })
  const { path } = await call('project.create', {
    from: { file: smallTable(['a', 'b', 'c', 'd', 'e']) },
    setup: { target: 'y', learner: 'tree' },
  })
  const selection = await call('selection.start', {})
  const tasksAtStart = tasks.mock.calls.length
  const hasLookedAhead = () =>
    vi.waitFor(() => expect(tasks.mock.calls.length).toBeGreaterThan(tasksAtStart), 10_000)
  return { call, events, path, selection, hasLookedAhead, taskCount: () => tasks.mock.calls.length }
}

test('the next step is begun unasked, is saved only when taken, and is not computed twice', async () => {
  async function walk({ call, selection, taskCount }) {
    while (!selection.branches[0].atEnd) selection = await call('selection.remove', {})
    return { selection, tasks: taskCount() }
  }
  const expected = await walk(await started(false))

  const ahead = await started(true)
  const log = await ahead.call('project.log', {})
  await ahead.hasLookedAhead()
  expect(await ahead.call('selection.get', {})).toEqual(ahead.selection)
  expect(await ahead.call('project.log', {})).toEqual(log)
  expect(await walk(ahead)).toEqual(expected)
})

test('another choice, new settings or closing the project take no harm from it', async () => {
  async function wander({ call, path }) {
    const seen = [await call('selection.remove', { columns: ['a'] })]
    await call('project.close', {})
    await call('project.open', { path })
    seen.push(await call('selection.remove', {}))
    await call('project.configure', { seed: 5 })
    return [...seen, await call('selection.start', {}), await call('selection.remove', {})]
  }
  const expected = await wander(await started(false))
  const ahead = await started(true)
  await ahead.hasLookedAhead()
  expect(await wander(ahead)).toEqual(expected)
})

test('a step that waits for it can be cancelled', async () => {
  const { call, events, selection, hasLookedAhead } = await started(true)
  Pool.prototype.run.mockImplementation(
    (task, context, input, signal) =>
      new Promise((resolve, reject) => signal.addEventListener('abort', () => reject(signal.reason))),
  )
  await hasLookedAhead()
  const step = call('selection.remove', {}).catch((error) => error)
  await vi.waitFor(() =>
    expect(events.at(-1).job).toMatchObject({ route: 'selection.remove', state: 'running' }),
  )
  await call('job.cancel', { id: events.at(-1).job.id })
  expect((await step).name).toBe('AbortError')
  expect(await call('selection.get', {})).toEqual(selection)
})
