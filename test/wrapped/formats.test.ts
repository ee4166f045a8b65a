import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { onnx } from '../../src-main/models/onnx-graph.ts'
import { csvFile, scratchFile, scratchFolder } from '../support/scratch.ts'
import { expectClose, fixture, manifest, setupFor, sharedWorkbench, tfjsGraph } from './support.ts'

const { call, open, wrap, predictions } = sharedWorkbench()

const textOf = (name) => readFileSync(fixture(name), 'utf8')

function editedOnnx(name, edit) {
  const model = onnx.ModelProto.decode(readFileSync(fixture(name)))
  edit(model)
  return scratchFile(name, onnx.ModelProto.encode(model).finish())
}

function folderOf(files) {
  const folder = scratchFolder()
  for (const [name, contents] of Object.entries(files)) writeFileSync(join(folder, name), contents)
  return folder
}

describe('a model predicts what its own library does', () => {
  test.each(Object.entries(manifest))('%s', async (name, expected) => {
    await open(fixture(expected.table), setupFor(expected))
    await wrap(fixture(name), expected.wrapping)
    expectClose(await predictions(), expected.predictions, 1e-5)
  })
})

test('a model with a batch of one, whose rows would mix in a larger batch, is run row by row', async () => {
  const row = { tensorType: { elemType: 1, shape: { dim: [{ dimValue: 1 }, { dimValue: 1 }] } } }
  const node = [
    { opType: 'ReduceSum', input: ['x'], output: ['total'] },
    { opType: 'Add', input: ['x', 'total'], output: ['y'] },
  ]
  const graph = { node, input: [{ name: 'x', type: row }], output: [{ name: 'y', type: row }] }
  await open(csvFile({ x: [1, 2, 5] }))
  await wrap(
    scratchFile(
      'm.onnx',
      onnx.ModelProto.encode({ irVersion: 8, opsetImport: [{ version: 13 }], graph }).finish(),
    ),
  )
  expect(await predictions()).toEqual([[2], [4], [10]])
})

describe('TensorFlow.js', () => {
  const table = { u: [0, 1, -2], v: [0, 2, 0.5] }
  const kernel = [1, -1, 0.5, 2]
  const seconds = table.u.map((u, row) => 1 / (1 + Math.exp(2 * u - 1.5 * table.v[row])))
  const expected = seconds.map((second) => [1 - second, second])

  test('a Graph model with its weights in two shards', async () => {
    await open(csvFile(table))
    const { summary, output } = await wrap(folderOf(tfjsGraph(kernel, 2)))
    expect([summary, output]).toEqual(['TensorFlow.js Graph model', 'probabilities'])
    expectClose(await predictions(), expected, 1e-6)
  })

  test('a Layers model, as the library saves it', async () => {
    await import('@tensorflow/tfjs-backend-cpu')
    const [tf, { layers, sequential }] = await Promise.all([
      import('@tensorflow/tfjs-core'),
      import('@tensorflow/tfjs-layers'),
    ])
    const weights = [tf.tensor2d(kernel, [2, 2]), tf.zeros([2])]
    let folder
    await sequential({ layers: [layers.dense({ units: 2, inputShape: [2], weights })] }).save({
      async save({ modelTopology, weightSpecs, weightData }) {
        const json = { modelTopology, weightsManifest: [{ paths: ['./weights.bin'], weights: weightSpecs }] }
        folder = folderOf({ 'model.json': JSON.stringify(json), 'weights.bin': new Uint8Array(weightData) })
      },
    })
    await open(csvFile(table))
    expect((await wrap(join(folder, 'model.json'))).output).toBe('logits')
    expectClose(await predictions(), expected, 1e-6)
  })

  test('a shard that is missing or short, and an unknown operation, are named', async () => {
    await open(csvFile(table))
    const { 'two.bin': second, ...others } = tfjsGraph(kernel, 2)
    await expect(wrap(folderOf(others))).rejects.toThrow(/two\.bin cannot be read.*weights/)
    await expect(wrap(folderOf({ ...others, 'two.bin': second.subarray(2) }))).rejects.toThrow(/cut short/)
    const odd = others['model.json'].replace('"Softmax"', '"Winnowing"')
    await expect(wrap(folderOf({ ...others, 'two.bin': second, 'model.json': odd }))).rejects.toThrow(
      /Winnowing/,
    )
  })
})

describe('a file that cannot be used is refused with the cause', () => {
  const refusal = async (file) => {
    await open(fixture('full.csv'), setupFor(manifest['forest-two.onnx']))
    const error = await wrap(file).catch((thrown) => thrown)
    expect(error.code).toBe('bad-model')
    expect(await call('model.get', {})).toBeNull()
    return error.message
  }

  test.each(['forest-two.onnx', 'xgboost3-array.json', 'lightgbm-codes.txt'])(
    '%s cut short',
    async (name) => {
      const bytes = readFileSync(fixture(name))
      for (const share of [0.1, 0.5, 0.9])
        expect(await refusal(scratchFile(name, bytes.subarray(0, share * bytes.length)))).toMatch(
          /cut short or damaged/,
        )
    },
  )

  test.each(['', 'com.example'])('an unknown operator in the domain "%s"', async (domain) => {
    const file = editedOnnx('batch-of-three.onnx', (model) => {
      Object.assign(model.graph.node[1], { opType: 'Winnowing', domain })
      if (domain) model.opsetImport.push({ domain, version: 1 })
    })
    expect(await refusal(file)).toMatch(/uses the operator \S*Winnowing/)
  })

  test.each([
    ['xgboost3-array.json', 'binary:logistic', 'rank:ndcg'],
    ['lightgbm-codes.txt', 'objective=binary', 'objective=lambdarank'],
  ])('%s with another objective', async (name, own, other) => {
    const message = await refusal(scratchFile(name, textOf(name).replace(own, other)))
    expect(message).toContain(`the objective ${other.replace('objective=', '')}`)
  })

  test('trees whose leaves are not numbers', async () => {
    const linear = textOf('lightgbm-codes.txt').replace('is_linear=0', 'is_linear=1')
    expect(await refusal(scratchFile('m.txt', linear))).toMatch(/linear trees/)
    const vectors = textOf('xgboost3-array.json').replace('"size_leaf_vector":"1"', '"size_leaf_vector":"3"')
    expect(await refusal(scratchFile('m.json', vectors))).toMatch(/multi_output_tree/)
  })

  test('a classifier that gives only labels', async () => {
    expect(await refusal(editedOnnx('forest-two.onnx', (model) => model.graph.output.pop()))).toMatch(
      /labels but no probabilities/,
    )
  })

  test('a support vector classifier that gives a margin for each pair of classes', async () => {
    const file = editedOnnx('forest-two.onnx', ({ graph }) => {
      const classifier = graph.node.find(({ opType }) => opType === 'TreeEnsembleClassifier')
      const attribute = [{ name: 'vectors_per_class', ints: [1, 1, 1] }]
      Object.assign(classifier, { opType: 'SVMClassifier', attribute })
    })
    expect(await refusal(file)).toMatch(/each pair of classes/)
  })

  test('weights outside the folder of the model are not read', async () => {
    const file = editedOnnx(
      'outside.onnx',
      ({ graph }) => (graph.initializer[0].externalData[0].value = '../elsewhere'),
    )
    expect(await refusal(file)).toMatch(/outside its own folder/)
  })

  test.each([
    ['model.pkl', [0x80, 0x04, 0x95], /export_sklearn\.py[^]*serve_sklearn\.py/],
    ['renamed.onnx', [0x80, 0x05, 0x95], /Python pickle/],
    ['model.keras', [0x50, 0x4b, 3, 4], /model\.export\("model\.onnx", format="onnx"\)/],
    ['weights', [0x89, 0x48, 0x44, 0x46], /Keras file/],
    ['net.pt', [0x50, 0x4b, 3, 4], /torch\.onnx\.export/],
    ['booster.model', [0x62, 0x69, 0x6e, 0x66], /save_model\("model\.json"\)/],
    ['empty.onnx', [], /is empty/],
    ['table.csv', [0x61, 0x2c, 0x62], /not a model that Winnow reads/],
  ])('%s', async (name, bytes, advice) => {
    expect(await refusal(scratchFile(name, Uint8Array.from(bytes)))).toMatch(advice)
  })
})

test.each(['lightgbm-categories.txt', 'xgboost3-categories.json'])(
  '%s saved by a Windows editor',
  async (name) => {
    await open(fixture('rows.csv'), setupFor(manifest[name]))
    await wrap(scratchFile('model', `\ufeff${textOf(name).replaceAll('\n', ' \r\n')}\r\n`))
    expectClose(await predictions(), manifest[name].predictions, 1e-5)
  },
)
