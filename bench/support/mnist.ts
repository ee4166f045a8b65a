import { readFileSync } from 'node:fs'
import { env, InferenceSession, Tensor } from 'onnxruntime-web'
import type { ExplainedRow } from '../../src-shared/api/cxplain.ts'
import type { Call } from '../../src-shared/api/index.ts'
import { largest } from '../../src-shared/explained-rows.ts'
import { packagePath } from '../../src-main/compute/locations.ts'
import { range } from '../../src-main/compute/statistics.ts'
import { cellValue } from '../../src-main/table/columns.ts'
import { readTableFile } from '../../src-main/table/read/index.ts'

export const sharedPath = (...parts: string[]): string => packagePath('..', 'shared', ...parts)
export const modelFile = sharedPath('models', 'mnist-3v8-cnn.onnx')
export const testFile = sharedPath('data', 'mnist-3v8-test.csv.gz')

export const pixels = 784
const maskedPixels = 78

export interface Digit {
  row: number
  label: number
  image: number[]
}

export async function testDigits(): Promise<Digit[]> {
  const { rows, columns } = (await readTableFile(testFile)).table
  return range(rows).map((row) => {
    const [label, ...image] = columns.map((column) => cellValue(column, row))
    return { row, label, image }
  })
}

/** A project of the training images, with the CNN wrapped. */
export async function openMnist(call: Call, path: string | null): Promise<void> {
  const from = { file: sharedPath('data', 'mnist-3v8-train.csv.gz') }
  await call('project.create', { from, setup: { target: 'label' }, path })
  const wrapping = { image: { height: 28, width: 28, channels: 1 }, divide: 255 }
  await call('model.wrap', { from: { file: modelFile }, wrapping })
}

/** By the project's explainer, which is given neither the labels nor the model. */
export async function explainDigits(call: Call, digits: Digit[]): Promise<ExplainedRow[]> {
  await call('cxplain.apply', { file: testFile })
  const [from, last] = [digits[0].row, digits[digits.length - 1].row]
  const { rows } = await call('cxplain.rows', { source: 'applied', from, count: last + 1 - from })
  return digits.map(({ row }) => rows[row - from])
}

env.wasm.numThreads = 1
const session = await InferenceSession.create(readFileSync(modelFile))

/** Of an 8, straight from ONNX Runtime, so that the score does not rest on the code that is scored. */
export async function logOdds(images: number[][]): Promise<number[]> {
  const values = Float32Array.from(images.flat(), (value) => value / 255)
  const { logits } = await session.run({ image: new Tensor(values, [images.length, 1, 28, 28]) })
  return images.map((_, place) => Number(logits.data[2 * place + 1]) - Number(logits.data[2 * place]))
}

/** How far each image's log-odds fall when the top tenth of the pixels in its map are set to 0. */
export async function changesInLogOdds(digits: Digit[], maps: number[][]): Promise<number[]> {
  const masked = digits.map(({ image }, place) => {
    const top = new Set(largest(maps[place], maskedPixels))
    return image.map((value, pixel) => (top.has(pixel) ? 0 : value))
  })
  const [before, after] = [await logOdds(digits.map(({ image }) => image)), await logOdds(masked)]
  return before.map((odds, place) => odds - after[place])
}
