import { globSync } from 'node:fs'
import type { DeviceBackend } from './device-task.ts'

export const noAdapter = 'no graphics adapter was found'

const dawnNeeds: Partial<Record<NodeJS.Platform, string>> = {
  linux: "a GPU of any make with its Vulkan driver, libvulkan1 and GCC 12's libstdc++ or later",
  win32: "a GPU of any make with a current driver, and Microsoft's Visual C++ Redistributable",
  darwin: 'macOS 15 or later',
}

/** How to get each backend on this system. */
export const advice: Record<DeviceBackend, string> = {
  tensorflow:
    process.platform === 'linux'
      ? 'It needs an NVIDIA GPU, CUDA 11 with cuDNN 8, and @tensorflow/tfjs-node-gpu, which downloads libtensorflow as it is installed; docs/gpu.md has the steps.'
      : 'It is meant for Linux with CUDA. On this system, webgpu reaches the GPU.',
  webgpu: `It needs ${dawnNeeds[process.platform] ?? 'Windows, macOS or Linux'}.`,
}

/** Whether a GPU goes unused, given why WebGPU failed. On Linux, a missing driver looks to Dawn like a missing GPU. */
export const hasIdleGpu = (reason: string | null): boolean =>
  process.platform === 'linux'
    ? globSync(['/dev/dri/renderD*', '/dev/nvidia[0-9]*', '/dev/dxg']).length > 0
    : reason !== null && reason !== noAdapter
