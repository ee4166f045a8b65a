import { readFileSync } from 'node:fs'
import Papa from 'papaparse'
import { expect, test } from 'vitest'
import { createRandom } from '../../src-main/compute/random.ts'
import { highest, indexOfLargest, mean, range, sigmoid } from '../../src-main/compute/statistics.ts'
import { calibrate } from '../../src-main/models/margins.ts'
import { expectClose, fixture, manifest, sharedWorkbench } from './support.ts'

const { call, open, wrap, predictions } = sharedWorkbench()

function drawn(logitOf) {
  const random = createRandom(3)
  const scores = range(10_000).map(() => 2 * random() - 1)
  const labels = scores.map((score) => Number(random() < sigmoid(logitOf(score))))
  return calibrate(Float64Array.from(scores.flatMap((score) => [-score, score])), labels, 2)
}

test('calibration finds the law that the labels were drawn from', () => {
  const { slope, shifts } = drawn((score) => 4 * score - 1.5)
  expect(Math.abs(2 * slope - 4)).toBeLessThan(0.2)
  expect(Math.abs(shifts[1] - shifts[0] + 1.5)).toBeLessThan(0.1)
})

test("it keeps the model's own boundary unless the rows speak against it, and never turns a model round", () => {
  expect(drawn((score) => 4 * score).shifts).toEqual([0, 0])
  expect(drawn((score) => -4 * score).slope).toBe(0)
})

test.each([
  ['ridge', 'two'],
  ['kernel-svm', 'two'],
  ['hinge', 'two'],
  ['linear-svm', 'three'],
])('the margins of a %s are called so, until a target calibrates them', async (name, target) => {
  const file = `margins-${name}.onnx`
  await open(fixture('full.csv'))
  expect((await wrap(fixture(file))).output).toBe('margins')
  expect((await call('model.predict', {})).margins).toBe(true)
  await call('project.configure', { target })
  await expect(call('rowShapley.compute', { rows: [0] })).rejects.toThrow(/not been calibrated/)

  const { notes } = await call('model.wrap', {})
  expect(notes.join()).toMatch(/calibrated on \d+ rows/)
  expect((await call('model.predict', {})).margins).toBeUndefined()
  const chances = await predictions()
  expect(chances.map(indexOfLargest)).toEqual(manifest[file].predictions.map(indexOfLargest))
  const { classes } = await call('model.get', {})
  const { data } = Papa.parse(readFileSync(fixture('full.csv'), 'utf8').trim(), { header: true })
  const accuracy = mean(chances.map((row, at) => Number(classes[indexOfLargest(row)] === data[at][target])))
  expect(Math.abs(mean(chances.map(highest)) - accuracy)).toBeLessThan(0.1)
})

test('margins are calibrated on the original classes where the target merges some', async () => {
  async function chancesUnder(repairs) {
    await open(fixture('full.csv'), { target: 'three', repairs })
    const { score } = await wrap(fixture('margins-linear-svm.onnx'))
    expect(score.value).toBeGreaterThan(score.baseline)
    return (await call('rowShapley.compute', { rows: range(10), class: 'high' })).rows.map(
      ({ prediction }) => prediction,
    )
  }
  const merged = await chancesUnder([
    { kind: 'merge-classes', column: 'three', classes: ['mid'], into: 'low' },
  ])
  // Other rows are sealed under the merge, so the two calibrations differ a little.
  expectClose(merged, await chancesUnder([]), 0.1)
})
