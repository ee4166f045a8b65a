import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { range } from '../../src-main/compute/statistics.ts'
import { JobQueue } from '../../src-main/workbench/jobs.ts'
import { countingPieces } from '../../src-main/workbench/pieces.ts'
import { shareDone } from '../../src-shared/api/events.ts'
import { createRun } from '../support/run.ts'

beforeEach(() => void vi.useFakeTimers())
afterEach(() => void vi.useRealTimers())

/** What a job tells while it runs, and at which second. Each task of its pool takes one. */
async function reportsOf(work) {
  const reports = []
  const began = performance.now()
  const queue = new JobQueue(({ state, progress, secondsLeft }) => {
    if (state === 'running' && progress)
      reports.push({
        at: (performance.now() - began) / 1000,
        stage: progress.stage,
        share: shareDone(progress),
        secondsLeft,
      })
  })
  const pool = { size: 1, run: async () => void vi.advanceTimersByTime(1000) }
  await queue.run('route', 'title', (_, progress) => work(countingPieces(createRun({ pool, progress }))))
  return reports
}

const tasks = async (run, count) => {
  for (let task = 0; task < count; task++) await run.pool.run()
}

test('the time left follows the sizes of unequal steps, and the bar moves within each', async () => {
  const reports = await reportsOf(async (run) => {
    let done = 0
    for (const size of [40, 30, 30]) {
      run.progress({ stage: 'Walking', done, total: 100, size })
      await tasks(run, size)
      done += size
    }
  })
  const eachSecond = range(101).map((second) => reports.find(({ at }) => at >= second).share)
  expect(eachSecond.every((share, second) => second === 0 || share > eachSecond[second - 1])).toBe(true)
  expect(reports.filter(({ at }) => at < 40).map(({ secondsLeft }) => secondsLeft)).not.toContainEqual(
    expect.any(Number),
  )
  for (const { at, secondsLeft } of reports.filter(({ at }) => at > 40))
    expect(Math.abs(secondsLeft - (100 - at))).toBeLessThan(3)
})

test('a stage that follows another at once is still told, and a finished one has no time left', async () => {
  const reports = await reportsOf(async (run) => {
    run.progress({ stage: 'First', done: 0, total: 1 })
    await tasks(run, 5)
    vi.advanceTimersByTime(1000)
    run.progress({ stage: 'First', done: 1, total: 1 })
    run.progress({ stage: 'Second', done: 0, total: 1 })
    vi.advanceTimersByTime(60_000)
  })
  expect(reports.slice(-2)).toMatchObject([
    { stage: 'First', share: 1, secondsLeft: null },
    { stage: 'Second', at: 6.1 },
  ])
})
