import { spawnSync } from 'node:child_process'
import { createRequire } from 'node:module'
import { resolve } from 'node:path'
import util from 'node:util'
import type { OpenDevice } from './device-task.ts'

const binding = '@tensorflow/tfjs-node-gpu'

function gpuName(): string {
  const query = ['--query-gpu=name', '--format=csv,noheader']
  const { status, stdout } = spawnSync('nvidia-smi', query, { encoding: 'utf8', windowsHide: true })
  return status === 0 ? stdout.split('\n')[0].trim() : 'CUDA GPU'
}

export function openTensorflow(): OpenDevice {
  // The binding calls these, which Node 23 removed.
  Object.assign(util, {
    isNullOrUndefined: (value: unknown) => value === null || value === undefined,
    isArray: Array.isArray,
  })
  const folder = process.env.WINNOW_TENSORFLOW
  const load = createRequire(folder ? resolve(folder, 'package.json') : import.meta.url)
  let tf: { backend(): { isUsingGpuDevice: boolean } }
  try {
    tf = load(binding)
  } catch (error) {
    const missing = /Cannot find module|tfjs_binding\.node\) can not be found/.test(String(error))
    throw missing ? new Error(`${binding} is not installed and built${folder ? ` in ${folder}` : ''}`) : error
  }
  const isGpu = tf.backend().isUsingGpuDevice
  return { name: isGpu ? gpuName() : 'libtensorflow on the CPU', isGpu, webgpu: null }
}
