import { toErrorReport } from '../../../src-shared/errors.ts'
import { findTask, type TaskFolders } from '../worker-task.ts'
import type { DeviceBackend, DeviceReply, DeviceRequest, DeviceTask, OpenDevice } from './device-task.ts'
import { openTensorflow } from './open-tensorflow.ts'
import { openWebGpu } from './open-webgpu.ts'

const reply = (message: DeviceReply) => void process.send?.(message)
const fail = (error: unknown) => reply({ error: toErrorReport(error) })

/** Some drivers open and then cannot compute. */
async function checkArithmetic(): Promise<void> {
  const tf = await import('@tensorflow/tfjs-core')
  const product = await tf.matMul(tf.tensor2d([1, 2, 3, 4], [2, 2]), [[5], [6]]).data()
  if (product.join() !== '17,39') throw new Error('it gave a wrong answer to a trial product')
}

/** Opens the backend and serves tasks named `FOLDER.name`, until the parent goes away. */
export async function serveDevice(backend: DeviceBackend, folders: TaskFolders): Promise<void> {
  process.on('disconnect', () => process.exit())
  let device: OpenDevice
  try {
    device = backend === 'webgpu' ? await openWebGpu(fail) : openTensorflow()
    await checkArithmetic()
  } catch (error) {
    return fail(error)
  }
  async function perform({ task, input }: DeviceRequest): Promise<void> {
    const found = await findTask<DeviceTask<unknown, unknown, unknown>>(folders, task)
    const output = await found.perform(input, device, (update) => reply({ update }))
    // An error that the task's last commands raised must be told before its output.
    await device.webgpu?.queue.onSubmittedWorkDone()
    reply({ output })
  }
  process.on('message', (request: DeviceRequest) => void perform(request).catch(fail))
  reply({ output: { name: device.name, isGpu: device.isGpu } })
}
