import { readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { scratchFile } from '../support/scratch.ts'
import { fixture, manifest, setupFor, sharedWorkbench, tfjsGraph } from './support.ts'

const { call, open } = sharedWorkbench()
const runs = { seed: 20, numRuns: Number(process.env.WINNOW_PROPERTY_RUNS ?? 60) }

const place = fc.noBias(fc.nat(1_000_000))
const oddWords = fc.constantFrom(
  '-1',
  '0',
  '1',
  '2',
  '7',
  '99999',
  '4294967296',
  '1e308',
  '-1e999',
  'NaN',
  '0.5',
  '',
  'null',
  '"x"',
  '[]',
  '{}',
)

const byteEdits = fc.array(fc.tuple(place, fc.nat(3), fc.uint8Array({ maxLength: 3 })), {
  minLength: 1,
  maxLength: 3,
})
const editBytes = (bytes, edits) =>
  edits.reduce(
    (now, [at, cut, put]) =>
      Buffer.concat([now.subarray(0, at % now.length), put, now.subarray((at % now.length) + cut)]),
    bytes,
  )

/** These keep the file's framing, so they reach the code behind the parser. */
const overwrites = fc.array(fc.tuple(place, fc.nat(255)), { minLength: 1, maxLength: 3 })
const overwrite = (bytes, edits) =>
  edits.reduce((now, [at, byte]) => now.with(at % now.length, byte), Uint8Array.from(bytes))

const numberEdits = fc.array(fc.tuple(place, oddWords), { minLength: 1, maxLength: 3 })
function editNumbers(bytes, edits) {
  const parts = String(bytes).split(/(-?\d[\d.eE+-]*)/)
  for (const [at, word] of edits) parts[2 * (at % Math.floor(parts.length / 2)) + 1] = word
  return parts.join('')
}

/** Either a trial of numbers, or a refusal that is meant for the analyst. */
async function outcomeOf(file) {
  try {
    const { obstacle, trial } = await call('model.try', { from: { file } })
    if (obstacle === null && trial.predictions.length === 5) return 'read'
    expect(obstacle).toMatch(/[.?]$/)
  } catch (error) {
    expect(error.code, error.stack).toBe('bad-model')
  }
  return 'refused'
}

async function checkEdits(bytes, edits, fileOf) {
  const outcomes = new Set()
  await fc.assert(
    fc.asyncProperty(edits, async (edited) => void outcomes.add(await outcomeOf(fileOf(edited(bytes))))),
    runs,
  )
  expect(outcomes.size).toBe(2)
}

const using = (edits, apply) => edits.map((chosen) => (bytes) => apply(bytes, chosen))
const cuts = using(place, (bytes, at) => bytes.subarray(0, at % bytes.length))
const ofText = fc.oneof(
  { arbitrary: using(numberEdits, editNumbers), weight: 4 },
  using(byteEdits, editBytes),
  cuts,
)
const ofBinary = fc.oneof(
  { arbitrary: using(overwrites, overwrite), weight: 4 },
  using(byteEdits, editBytes),
  cuts,
)

test.each([
  'lightgbm-categories.txt',
  'lightgbm-codes.txt',
  'xgboost3-categories.json',
  'xgboost2-dart.json',
  'xgboost3-categories.ubj',
  'forest-three.onnx',
  'pipeline.onnx',
  'batch-of-three.onnx',
  'channels-last.onnx',
])('a damaged %s is read or refused by name', async (name) => {
  await open(fixture(manifest[name].table), setupFor(manifest[name]))
  await checkEdits(readFileSync(fixture(name)), /\.(onnx|ubj)$/.test(name) ? ofBinary : ofText, (bytes) =>
    scratchFile(name, bytes),
  )
})

test('a damaged TensorFlow.js graph is read or refused by name', async () => {
  await open(fixture('full.csv'), setupFor(manifest['forest-two.onnx']))
  const { 'model.json': json, ...shards } = tfjsGraph([1, -1, 0.5, 2, 0, 1, 0.1, 0], 4)
  await checkEdits(Buffer.from(json), ofText, (bytes) => {
    const file = scratchFile('model.json', bytes)
    for (const [name, shard] of Object.entries(shards)) writeFileSync(join(dirname(file), name), shard)
    return file
  })
})

test('arbitrary bytes and arbitrary JSON are refused by name', async () => {
  await open(fixture('full.csv'))
  const inside = fc
    .tuple(fc.constantFrom('learner', 'modelTopology'), fc.jsonValue())
    .map(([key, value]) => JSON.stringify({ [key]: value, weightsManifest: [] }))
  const contents = fc.oneof(
    fc.uint8Array(),
    fc.json(),
    inside,
    fc.string().map((text) => `tree\n${text}\nend of trees`),
  )
  await fc.assert(
    fc.asyncProperty(
      contents,
      async (bytes) => void expect(await outcomeOf(scratchFile('model.onnx', bytes))).toBe('refused'),
    ),
    runs,
  )
})
