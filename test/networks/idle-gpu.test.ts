import fs from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'
import { expect, it, onTestFinished, vi } from 'vitest'
import { hasIdleGpu, noAdapter } from '../../src-main/compute/backends/advice.ts'
import { devices, onBackend } from '../../src-main/compute/backends/backends.ts'
import { createRun } from '../support/run.ts'

function asIfOn(platform, deviceFiles) {
  const spies = [
    vi.spyOn(process, 'platform', 'get').mockReturnValue(platform),
    vi.spyOn(fs, 'globSync').mockReturnValue(deviceFiles),
  ]
  syncBuiltinESMExports()
  onTestFinished(() => spies.forEach((spy) => spy.mockRestore()))
}

it.for([
  ['linux', ['/dev/nvidia0'], noAdapter, true],
  ['linux', [], noAdapter, false],
  ['win32', [], 'The specified module could not be found', true],
  ['win32', [], noAdapter, false],
  ['win32', [], null, false],
])('on %s with %j, "%s" means an idle GPU: %s', ([platform, deviceFiles, reason, isIdle]) => {
  asIfOn(platform, deviceFiles)
  expect(hasIdleGpu(reason)).toBe(isIdle)
})

// In a file of its own, since what `auto` has passed over is remembered for as long as the process lives.
it('tells each large job, once and before its work, that the GPU cannot be used', async () => {
  asIfOn('linux', ['/dev/dri/renderD128'])
  vi.spyOn(devices.webgpu, 'open').mockRejectedValue(new Error('libvulkan.so.1 is missing'))
  for (const worthGpu of [true, true, false]) {
    const run = createRun({ backend: 'auto', signal: new AbortController().signal })
    const work = { backends: ['webgpu'], worthGpu, onCpu: async () => [...run.notices] }
    const expected = worthGpu
      ? [expect.stringMatching(/runs on the CPU.*libvulkan.so.1 is missing.*It needs/)]
      : []
    for (let fit = 0; fit < 2; fit++) expect((await onBackend(work, run)).result).toEqual(expected)
  }
})
