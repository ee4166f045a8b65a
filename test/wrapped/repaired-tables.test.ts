import { join } from 'node:path'
import { expect, test } from 'vitest'
import { range } from '../../src-main/compute/statistics.ts'
import { joinWords } from '../../src-shared/command-words.ts'
import { winnow } from '../support/cli.ts'
import { csvFile, scratchFile, scratchFolder } from '../support/scratch.ts'

const rows = range(200)
const stars = rows.map((row) => 1 + (row % 5))
const file = csvFile({ x: rows.map((row) => stars[row] + row / 1000), stars })
const binarised = ['--target', 'stars', '--merge', '1,2,3=0', '--merge', '4,5=1', '--threads', '1']

/** A model of `x` alone. `predict` is the source of a function of it. */
function modelCommand(description, predict) {
  const script = `
    import { createInterface } from 'node:readline'
    for await (const line of createInterface({ input: process.stdin })) {
      const { call, rows } = JSON.parse(line)
      const answer = call === 'predict' ? { predictions: rows.map(([x]) => (${predict})(x)) } : ${JSON.stringify({ inputs: ['x'], ...description })}
      console.log(JSON.stringify(answer))
    }`
  return ['--command', joinWords([process.execPath, scratchFile('model.mjs', script)])]
}

test('a model of the merged classes is not merged again where a new name is also an old one', async () => {
  const model = join(scratchFolder(), 'reduced.onnx')
  await winnow(['select', file, ...binarised, '--learner', 'tree', '--export-model', model])
  const { stderr } = await winnow(['predict', file, ...binarised, '--model', model])
  expect(stderr).toContain('Accuracy 1.000')
})

test('unnamed outputs stand for the classes before the merge, where there are as many', async () => {
  const model = modelCommand({}, '(x) => [1, 2, 3, 4, 5].map((stars) => Number(stars === Math.floor(x)))')
  const { stderr, json } = await winnow(['predict', file, ...binarised, ...model, '--json'])
  expect(json.classes).toEqual(['1', '2', '3', '4', '5'])
  expect(stderr).toContain('Accuracy 1.000')
})

test('predict says why it gives no score', async () => {
  const model = modelCommand({}, '(x) => x')
  const { status, stderr } = await winnow(['predict', file, '--target', 'stars', '--positive', '5', ...model])
  expect(status).toBe(0)
  expect(stderr).toContain('The model is not scored. A positive class needs a target with two classes')
})

test('rows that a filter leaves out lend no value to a mask, and unlabelled rows do', async () => {
  const table = csvFile({
    x: rows.map((row) => (row < 100 ? 1 + 2 * (row % 2) : row < 150 ? 5 : -9999)),
    y: rows.map((row) => (row < 100 || row >= 150 ? row / 7 : '')),
  })
  const { json } = await winnow([
    ...['explain', table, '--target', 'y', '--filter', 'x>0', ...modelCommand({}, '(x) => x')],
    ...['--method', 'granger', '--mask', 'mean', '--rows', '0', '--json'],
  ])
  expect(json.rows[0].change[0]).toBeCloseTo(1 - 3)
})

test('shap reads the file to apply to with the options given', async () => {
  const text = ['x,y', ...rows.map((row) => `${row % 7},${row / 3}`)].join('\n')
  const wide = scratchFile('wide.csv', Buffer.from(text, 'utf16le'))
  const { json } = await winnow([
    ...['explain', wide, '--target', 'y', '--encoding', 'utf-16le', ...modelCommand({}, '(x) => x')],
    ...['--method', 'shap', '--apply', wide, '--rows', '3', '--json'],
  ])
  expect(json.rows[0].prediction).toBe(3)
})

test('a wrapped learner names the columns that it does not read, and sealed rows without a prediction are counted', async () => {
  const table = csvFile({
    x: rows.map((row) => row % 7),
    unread: rows.map((row) => row % 3),
    y: rows.map((row) => (row % 7) + (row % 3) + 0.5),
    sealed: rows.map((row) => (row < 70 ? 'test' : 'train')),
  })
  const select = (...words) =>
    winnow(
      [
        'select',
        table,
        '--target',
        'y',
        '--task',
        'regression',
        '--test-column',
        'sealed',
        '--threads',
        '1',
        ...words,
      ],
      settings,
    )
  const project = join(scratchFolder(), 'pipeline.winnow')
  const settings = { WINNOW_SETTINGS: scratchFolder() }
  const [refitted, gappy] = await Promise.all([
    select(
      '--learner',
      'wrapped',
      '--folds',
      '2',
      '--project',
      project,
      ...modelCommand({ fit: true }, '(x) => x + 1.5'),
    ),
    select('--learner', 'linear', ...modelCommand({}, '(x) => (x === 0 ? null : x)')),
  ])
  expect(refitted.stderr).toContain('Your pipeline does not read "unread".')
  const scored = await winnow(['score', project, csvFile({ x: [1, 2] }), '--json'], settings)
  expect(scored.json.predictions).toEqual([[2.5], [3.5]])
  expect(gappy.stderr).toContain('gives no prediction for 10 of the 70 sealed rows')
})

test("a new repair names those of the project's that it replaces", async () => {
  const project = ['--project', join(scratchFolder(), 'kept.winnow')]
  await winnow(['inspect', file, ...binarised, '--filter', 'x>1', ...project])
  const { stderr } = await winnow(['inspect', file, '--filter', 'x>1', ...project])
  expect(stderr).toMatch(/no longer apply\. In "stars", the classes 1, 2, 3 are merged[^\n]*into "1"\.\n/)
})
