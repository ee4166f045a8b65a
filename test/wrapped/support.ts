import { readFileSync } from 'node:fs'
import { afterAll, expect } from 'vitest'
import { packagePath } from '../../src-main/compute/locations.ts'
import { Workbench } from '../../src-main/workbench/workbench.ts'
import { scratchFolder } from '../support/scratch.ts'

export const fixture = (...parts) => packagePath('test', 'fixtures', 'models', ...parts)

/** What each model's own library predicts, as recorded by make.py. */
export const manifest = JSON.parse(readFileSync(fixture('expected.json'), 'utf8'))

/** One workbench for a whole file of tests, so that ONNX Runtime starts once. */
export function sharedWorkbench() {
  const folders = { projects: scratchFolder(), settings: scratchFolder() }
  const workbench = new Workbench({ emit() {}, threads: 1, folders })
  afterAll(() => workbench.close())
  const { call } = workbench
  return {
    call,
    open: (file, setup = {}) => call('project.create', { from: { file }, setup, path: null }),
    wrap: (file, wrapping = {}) => call('model.wrap', { from: { file }, wrapping }),
    predictions: async (rows) => (await call('model.predict', { rows })).predictions,
  }
}

const allColumns = ['a', 'b c', 'zero', 'code', 'colour', 'size', 'y', 'two', 'three']

/** The setup under which a fixture's table offers just what the model reads. */
export const setupFor = ({ target, reads }) => ({
  target,
  ignore: target ? allColumns.filter((name) => name !== target && reads?.includes(name) === false) : [],
})

export function expectClose(actual, expected, tolerance) {
  const [found, wanted] = [actual, expected].map((values) => [...values].flat())
  expect(found.length).toBe(wanted.length)
  expect(found.length).toBeGreaterThan(0)
  expect(found.map((value) => value === null)).toEqual(wanted.map((value) => value === null))
  expect(Math.max(...found.map((value, at) => Math.abs(value - wanted[at])))).toBeLessThan(tolerance)
}

/** A TensorFlow.js graph of softmax(x · kernel), laid out as its converter writes one. */
export function tfjsGraph(kernel, inputs) {
  const shapeOf = (...sizes) => ({ dim: sizes.map((size) => ({ size: String(size) })) })
  const shape = [inputs, kernel.length / inputs]
  const float = { type: 'DT_FLOAT' }
  const json = {
    format: 'graph-model',
    signature: {
      inputs: { x: { name: 'x:0', dtype: 'DT_FLOAT', tensorShape: shapeOf(-1, inputs) } },
      outputs: { y: { name: 'Identity:0', dtype: 'DT_FLOAT', tensorShape: shapeOf(-1, shape[1]) } },
    },
    modelTopology: {
      node: [
        {
          name: 'kernel',
          op: 'Const',
          attr: { dtype: float, value: { tensor: { dtype: 'DT_FLOAT', tensorShape: shapeOf(...shape) } } },
        },
        { name: 'x', op: 'Placeholder', attr: { dtype: float, shape: { shape: shapeOf(-1, inputs) } } },
        { name: 'dense', op: 'MatMul', input: ['x', 'kernel'], attr: { T: float } },
        { name: 'softmax', op: 'Softmax', input: ['dense'], attr: { T: float } },
        { name: 'Identity', op: 'Identity', input: ['softmax'], attr: { T: float } },
      ],
      versions: { producer: 1 },
    },
    weightsManifest: [
      { paths: ['one.bin', 'two.bin'], weights: [{ name: 'kernel', shape, dtype: 'float32' }] },
    ],
  }
  const bytes = new Uint8Array(Float32Array.from(kernel).buffer)
  return {
    'model.json': JSON.stringify(json),
    'one.bin': bytes.subarray(0, 10),
    'two.bin': bytes.subarray(10),
  }
}
