import onnxProto from 'onnx-proto'
import type { onnx as Onnx } from 'onnx-proto'

const { DataType } = onnxProto.onnx.TensorProto
const { AttributeType } = onnxProto.onnx.AttributeProto

export const { DOUBLE, INT64, STRING } = DataType

const doubleTensor = (values: readonly number[], dims: number[]): Onnx.ITensorProto => ({
  dataType: DOUBLE,
  dims,
  rawData: new Uint8Array(Float64Array.from(values).buffer),
})

export const attribute = {
  int: (i: number) => ({ type: AttributeType.INT, i }),
  ints: (ints: number[]) => ({ type: AttributeType.INTS, ints }),
  strings: (texts: string[]) => ({
    type: AttributeType.STRINGS,
    strings: texts.map((text) => Buffer.from(text)),
  }),
  doubles: (values: number[]) => ({ type: AttributeType.TENSOR, t: doubleTensor(values, [values.length]) }),
}

export const mlDomain = 'ai.onnx.ml'
const mlOperators = ['LabelEncoder', 'TreeEnsembleRegressor']

const tableOf = (name: string, elemType: number, width: number): Onnx.IValueInfoProto => ({
  name,
  type: { tensorType: { elemType, shape: { dim: [{ dimParam: 'N' }, { dimValue: width }] } } },
})

/** Builds a graph whose inputs are named as columns, and whose other tensors avoid those names. */
export class GraphBuilder {
  #inputs: Onnx.IValueInfoProto[] = []
  #nodes: Onnx.INodeProto[] = []
  #constants: Onnx.ITensorProto[] = []
  #taken: Set<string>

  constructor(inputs: { name: string; type: number }[]) {
    this.#inputs = inputs.map(({ name, type }) => tableOf(name, type, 1))
    this.#taken = new Set(inputs.map(({ name }) => name))
  }

  #freeName(wanted: string): string {
    while (this.#taken.has(wanted)) wanted += '_'
    this.#taken.add(wanted)
    return wanted
  }

  #constant(tensor: Onnx.ITensorProto): string {
    const name = this.#freeName(`constant_${this.#constants.length}`)
    this.#constants.push({ ...tensor, name })
    return name
  }

  vector(values: readonly number[]): string {
    return this.#constant(doubleTensor(values, [values.length]))
  }

  matrix(rows: readonly (readonly number[])[]): string {
    return this.#constant(doubleTensor(rows.flat(), [rows.length, rows[0].length]))
  }

  shape(sides: number[]): string {
    return this.#constant({ dataType: INT64, dims: [sides.length], int64Data: sides })
  }

  /** Adds a node and returns the name of its output. A number among the inputs becomes a constant. */
  add(
    opType: string,
    inputs: (string | number)[],
    attributes: Record<string, Onnx.IAttributeProto> = {},
  ): string {
    const output = this.#freeName(`${opType}_${this.#nodes.length}`)
    this.#nodes.push({
      opType,
      name: output,
      domain: mlOperators.includes(opType) ? mlDomain : '',
      input: inputs.map((input) => (typeof input === 'number' ? this.vector([input]) : input)),
      output: [output],
      attribute: Object.entries(attributes).map(([name, value]) => ({ name, ...value })),
    })
    return output
  }

  asDouble(tensor: string): string {
    return this.add('Cast', [tensor], { to: attribute.int(DOUBLE) })
  }

  sideBySide(tensors: string[]): string {
    return this.add('Concat', tensors, { axis: attribute.int(1) })
  }

  /** The last node gives the graph's output. */
  finish(outputName: string, width: number): Onnx.IGraphProto {
    const name = this.#freeName(outputName)
    this.#nodes[this.#nodes.length - 1].output = [name]
    return {
      name: 'model',
      input: this.#inputs,
      output: [tableOf(name, DOUBLE, width)],
      node: this.#nodes,
      initializer: this.#constants,
    }
  }
}
