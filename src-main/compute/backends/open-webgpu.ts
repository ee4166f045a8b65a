import { noAdapter } from './advice.ts'
import type { OpenDevice } from './device-task.ts'

const limits = [
  'maxBufferSize',
  'maxStorageBufferBindingSize',
  'maxComputeWorkgroupStorageSize',
  'maxComputeWorkgroupsPerDimension',
  'maxComputeWorkgroupSizeX',
  'maxComputeInvocationsPerWorkgroup',
] as const

/** WebGPU carries on with wrong numbers after an error, such as a refused allocation, so each one goes to `fail`. */
export async function openWebGpu(fail: (error: Error) => void): Promise<OpenDevice> {
  const { create, globals } = await import('webgpu')
  Object.assign(globalThis, globals)
  // Dawn shuts down if this object is collected, so it is kept where a browser has it.
  const { gpu } = Object.assign(navigator, { gpu: create([]) })
  const adapter = await gpu.requestAdapter({ powerPreference: 'high-performance' })
  if (!adapter) throw new Error(noAdapter)
  const device = await adapter.requestDevice({
    requiredLimits: Object.fromEntries(limits.map((limit) => [limit, adapter.limits[limit]])),
  })
  device.addEventListener('uncapturederror', ({ error }) => fail(new Error(error.message)))
  void device.lost.then(({ message }) => fail(new Error(`the device was lost: ${message}`)))

  const tf = await import('@tensorflow/tfjs-core')
  const { WebGPUBackend } = await import('@tensorflow/tfjs-backend-webgpu')
  // In Node, this is the one package that registers the gradients.
  await import('@tensorflow/tfjs-layers')
  tf.env().set('WEBGPU_CPU_FORWARD', false)
  tf.removeBackend('webgpu')
  tf.registerBackend('webgpu', () => new WebGPUBackend(device, adapter.info))
  await tf.setBackend('webgpu')

  const { device: model, description, vendor, isFallbackAdapter } = adapter.info
  return {
    name: model.replaceAll('-', ' ').trim() || description || vendor,
    isGpu: !isFallbackAdapter,
    webgpu: device,
  }
}
