import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { extractText } from 'unpdf'
import { expect, test } from 'vitest'
import { sum } from '../../src-main/compute/statistics.ts'
import { describeBlend } from '../../src-shared/present/learner-scores.ts'
import { normalColumns, openTable } from '../selection/tables.ts'
import { scratchFolder } from '../support/scratch.ts'

/** A line, a curve, an interaction and noise, each with a quarter of the variance. */
function quarters(rows) {
  const { noise, ...columns } = normalColumns(['line', 'curve', 'a', 'b', 'noise'], rows, 1)
  const { line, curve, a, b } = columns
  const y = noise.map(
    (value, row) => line[row] + Math.abs(curve[row]) / 0.603 + Math.sign(a[row] * b[row]) + value,
  )
  return { ...columns, y }
}

test('each learner scores the part that it can see, and the blend is that of the indices', async () => {
  const { call } = await openTable(quarters(10_000), { shapley: 'off' })
  expect(await call('learnerScores.isQuick', {})).toBe(true)
  const { learners, blend, rows } = await call('learnerScores.compute', {})
  const skills = Object.fromEntries(learners.map(({ learner, scores }) => [learner, scores[0].value]))
  const near = (value) => expect.closeTo(value, 1)
  expect(skills).toEqual({ auto: near(0.75), linear: near(0.25), additive: near(0.5), boosted: near(0.75) })
  expect(rows).toBe(8000)
  expect(learners[1].behindBlend.value).toBeCloseTo(skills.auto - skills.linear, 9)
  expect(sum(blend.map(({ weight }) => weight))).toBeCloseTo(1, 9)
  expect(blend.find(({ learner }) => learner === 'boosted').weight).toBeGreaterThan(0.8)
  expect((await call('importance.compute', {})).explained).toBeCloseTo(skills.auto, 4)
})

test('the comparison stands for any of its own learners, and takes in another', async () => {
  const { call } = await openTable(quarters(200))
  await call('learnerScores.compute', {})
  const isStaleAfter = async (patch) => {
    await call('project.configure', patch)
    return (await call('learnerScores.get', {})).stale
  }
  expect(await isStaleAfter({ learner: 'linear', cutoff: 0.3 })).toBe(false)
  expect(await isStaleAfter({ learner: 'tree' })).toBe(true)
  expect((await call('learnerScores.compute', {})).learners.at(-1).learner).toBe('tree')
  expect(await isStaleAfter({ learner: 'auto' })).toBe(false)
  expect(await isStaleAfter({ folds: 3 })).toBe(true)
})

test('the report gives the comparison, and the weights of the final model', async () => {
  const { call, act } = await openTable(quarters(200), { shapley: 'off' })
  await call('learnerScores.compute', {})
  await act('start')
  const { holdout } = await call('selection.finish', { columns: ['curve'] })
  expect(holdout.blend.find(({ learner }) => learner === 'linear')?.weight ?? 0).toBeLessThan(1 / 3)
  const { path } = await call('report.pdf', { path: join(scratchFolder(), 'report.pdf') })
  const { text } = await extractText(new Uint8Array(readFileSync(path)), { mergePages: true })
  expect(text.replace(/\s+/g, ' ')).toContain(`${describeBlend(holdout.blend)} The learners side by side`)
})
