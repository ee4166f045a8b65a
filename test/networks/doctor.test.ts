import { expect, it } from 'vitest'
import { winnow } from '../support/cli.ts'
import { scratchFolder } from '../support/scratch.ts'

it('gives the versions, and says why a backend is unavailable and how to get it', async () => {
  const { json } = await winnow(['doctor', '--json'], { WINNOW_TENSORFLOW: scratchFolder() })
  expect(json.versions).toContainEqual({ name: 'node', version: process.versions.node })
  expect(json.backends).toMatchObject([
    { name: 'cpu', available: true, gpu: false },
    { name: 'webgpu' },
    {
      name: 'tensorflow',
      available: false,
      reason: expect.stringMatching(/not installed/),
      advice: expect.stringMatching(/CUDA/),
    },
  ])
  expect(json.electron.present).toBe(json.electron.path !== null)
})
