import { once } from 'node:events'
import { expect, test } from 'vitest'
import { JobQueue } from '../../src-main/workbench/jobs.ts'

function createQueue() {
  const states = []
  return { states, queue: new JobQueue(({ title, state }) => states.push(`${title} ${state}`)) }
}

test('jobs run one at a time, and a failure does not stop the next', async () => {
  const { queue, states } = createQueue()
  const first = queue.run('route', 'first', () => Promise.reject(new Error('broken')))
  const second = queue.run('route', 'second', async () => 2)
  await expect(first).rejects.toThrow('broken')
  expect(await second).toBe(2)
  expect(states).toEqual(['second waiting', 'first running', 'first failed', 'second running', 'second done'])
})

test('a waiting job is cancelled at once, and the one after it still waits for the running one', async () => {
  const { queue, states } = createQueue()
  const untilCancelled = (signal) => once(signal, 'abort').then(() => signal.throwIfAborted())
  const [running, waiting, last] = ['running', 'waiting', 'last'].map((title) =>
    queue.run('route', title, title === 'last' ? async () => 3 : untilCancelled),
  )
  queue.cancel(2)
  await expect(waiting).rejects.toMatchObject({ name: 'AbortError' })
  expect(states).not.toContain('last running')
  queue.cancel(1)
  await expect(running).rejects.toMatchObject({ name: 'AbortError' })
  expect(await last).toBe(3)
  expect(states).toEqual(expect.arrayContaining(['waiting cancelled', 'running cancelled']))
})
