import { readFile, stat } from 'node:fs/promises'
import { basename, dirname, extname, isAbsolute, join, normalize } from 'node:path'
import { z } from 'zod'
import { badModel, messageOf } from '../../src-shared/errors.ts'
import type { ModelFormat } from '../../src-shared/wrapping.ts'
import { exportAdvice } from './export-advice.ts'
import { damagedModel, parseLooseJson, textOf, type ModelFile, type Runtime } from './runtime.ts'
import { loadLightGbm } from './lightgbm.ts'
import type { TreeRuntime } from './trees.ts'
import { parseUbjson } from './ubjson.ts'
import { loadXgboost } from './xgboost.ts'

export interface ModelFiles {
  format: Exclude<ModelFormat, 'command'>
  files: ModelFile[]
}

const tfjsSchema = z.looseObject({
  modelTopology: z.looseObject({}),
  weightsManifest: z.array(z.looseObject({ paths: z.array(z.string()), weights: z.array(z.any()) })),
})

/** In UBJSON an object's first key begins with the type of its length, where JSON has a quotation mark. */
function jsonOf({ bytes }: ModelFile): unknown {
  const isBinary = /^\{[iUIlL]/.test(textOf(bytes.subarray(0, 2)))
  try {
    return isBinary ? parseUbjson(bytes) : parseLooseJson(textOf(bytes))
  } catch (error) {
    throw damagedModel(isBinary ? 'UBJSON' : 'JSON', messageOf(error))
  }
}

function tfjsJsonOf(json: unknown): z.infer<typeof tfjsSchema> {
  const result = tfjsSchema.safeParse(json)
  if (result.success) return result.data
  throw damagedModel('TensorFlow.js', 'it lacks its topology or its list of weights')
}

/** By content, since models are saved under any name. Also gives the other files that the model needs. */
async function identify(file: ModelFile): Promise<{ format: ModelFiles['format']; needs: string[] }> {
  const start = textOf(file.bytes.subarray(0, 64)).trimStart()
  if (file.bytes.length === 0) throw badModel(`${file.name} is empty: copy or export the model again.`)
  const advice = exportAdvice(file)
  if (advice) throw badModel(advice)
  if (/^tree *\r?\n/.test(start)) return { format: 'lightgbm', needs: [] }
  if (start.startsWith('{')) {
    const json = jsonOf(file) as object
    if ('learner' in json) return { format: 'xgboost', needs: [] }
    if ('modelTopology' in json)
      return { format: 'tfjs', needs: tfjsJsonOf(json).weightsManifest.flatMap(({ paths }) => paths) }
    if ('tree_info' in json)
      throw badModel(
        `${file.name} is LightGBM's JSON dump: save the model with booster.save_model("model.txt") instead.`,
      )
  } else if (file.bytes[0] === 0x08 || extname(file.name).toLowerCase() === '.onnx') {
    // An ONNX file begins with the tag of its version.
    const { decodeOnnx, externalFiles } = await import('./onnx-graph.ts')
    return { format: 'onnx', needs: externalFiles(decodeOnnx(file.bytes)) }
  }
  throw badModel(
    `${file.name} is not a model that Winnow reads: give it ONNX, XGBoost's JSON or UBJSON, LightGBM's text or a TensorFlow.js model.json, or wrap the model as a command.`,
  )
}

async function read(path: string, name: string, mend: string): Promise<ModelFile> {
  try {
    return { name, bytes: await readFile(path) }
  } catch (error) {
    const cause =
      (error as NodeJS.ErrnoException).code === 'ENOENT' ? 'there is no such file' : messageOf(error)
    throw badModel(`${path} cannot be read (${cause}): ${mend}.`)
  }
}

/** The model at `path`, or in that folder's model.json, with the files of weights beside it. */
export async function readModelFiles(path: string): Promise<ModelFiles> {
  if ((await stat(path).catch(() => null))?.isDirectory()) path = join(path, 'model.json')
  const files = [await read(path, basename(path), "check the model's path")]
  const { format, needs } = await identify(files[0])
  for (const name of needs) {
    if (isAbsolute(name) || normalize(name).startsWith('..'))
      throw badModel(
        `The model keeps its weights in ${name}, outside its own folder: export it with its weights beside it.`,
      )
    files.push(
      await read(
        join(dirname(path), name),
        name,
        'the model keeps its weights there, so supply the files together',
      ),
    )
  }
  return { format, files }
}

export async function loadRuntime({ format, files }: ModelFiles): Promise<Runtime | TreeRuntime> {
  switch (format) {
    case 'onnx':
      return (await import('./onnx.ts')).loadOnnx(files)
    case 'tfjs':
      return (await import('./tfjs.ts')).loadTfjs(tfjsJsonOf(jsonOf(files[0])), files.slice(1))
    case 'xgboost':
      return loadXgboost(jsonOf(files[0]))
    case 'lightgbm':
      return loadLightGbm(textOf(files[0].bytes))
  }
}
