/// <reference types="@webgpu/types" />
import type { ErrorReport } from '../../../src-shared/errors.ts'

export type DeviceBackend = 'tensorflow' | 'webgpu'

export interface DeviceInfo {
  name: string
  /** False where the backend works but runs on the CPU. */
  isGpu: boolean
}

/** A backend, as its own process has it. TensorFlow.js is set to it. */
export interface OpenDevice extends DeviceInfo {
  /** For WGSL kernels. An error on it fails the task. */
  webgpu: GPUDevice | null
}

/** Work for a device's process. It runs there only if its folder's `device-tasks.ts` exports it. */
export interface DeviceTask<Input, Output, Update = never> {
  /** `FOLDER.name`; see hosts/engine/device.ts. */
  name: string
  perform(input: Input, device: OpenDevice, report: (update: Update) => void): Promise<Output>
}

export const defineDeviceTask = <Input, Output, Update = never>(
  name: string,
  perform: DeviceTask<Input, Output, Update>['perform'],
): DeviceTask<Input, Output, Update> => ({ name, perform })

export interface DeviceRequest {
  task: string
  input: unknown
}

/** The first output is the `DeviceInfo`. The process is not used again after an error. */
export type DeviceReply = { update: unknown } | { output: unknown } | { error: ErrorReport }
