import { expect, it, vi } from 'vitest'
import { devices, onBackend } from '../../src-main/compute/backends/backends.ts'
import { createRun } from '../support/run.ts'

// In a file of its own, since what `auto` has passed over is remembered for as long as the process lives.
it('passes over a backend on the CPU, takes a GPU by name, and gives it up once it has failed', async () => {
  const onCpuOnly = vi.spyOn(devices.tensorflow, 'open').mockResolvedValue({ name: 'Software', isGpu: false })
  vi.spyOn(devices.webgpu, 'open').mockResolvedValue({ name: 'A card', isGpu: true })
  const onDevice = vi.fn(async ({ backend }) => backend)
  const work = { backends: ['tensorflow', 'webgpu'], worthGpu: true, onDevice, onCpu: async () => 'cpu' }
  const run = createRun({ backend: 'auto' })

  expect(await onBackend(work, run)).toEqual({ result: 'webgpu', backend: 'webgpu', device: 'A card' })
  onDevice.mockRejectedValue(new Error('out of memory'))
  expect(await onBackend(work, run)).toMatchObject({ result: 'cpu', backend: 'cpu' })
  expect(await onBackend(work, run)).toMatchObject({ result: 'cpu', backend: 'cpu' })

  expect(run.notices).toEqual(['The webgpu backend failed on A card (out of memory), so the CPU took over.'])
  expect([onCpuOnly.mock.calls.length, onDevice.mock.calls.length]).toEqual([1, 2])
})
