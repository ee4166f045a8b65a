import { execFileSync } from 'node:child_process'
import { tmpdir } from 'node:os'
import { pathToFileURL } from 'node:url'
import { afterEach, describe, expect, it, vi } from 'vitest'
import { devices, onBackend } from '../../src-main/compute/backends/backends.ts'
import { packagePath } from '../../src-main/compute/locations.ts'
import { firstGradientTask } from '../../src-main/networks/device-tasks.ts'
import { trainEnsemble } from '../../src-main/networks/ensemble.ts'
import { describeOnBackend } from '../support/backends.ts'
import { agreementCases, firstGradientOnCpu, relativeError } from '../support/networks.ts'
import { createRun } from '../support/run.ts'

const [small] = agreementCases
const endless = { ...small.problem, schedule: { ...small.problem.schedule, epochs: 1e4, patience: 1e4 } }

for (const backend of ['tensorflow', 'webgpu']) {
  describeOnBackend(backend, (device) => {
    it.each(agreementCases)(
      'has the losses and gradients of the SIMD kernels for $name',
      async ({ problem, members }) => {
        const expected = firstGradientOnCpu(problem, members)
        expect(expected.gradient.filter((value) => value !== 0).length).toBeGreaterThan(
          expected.gradient.length / 4,
        )
        const { losses, gradient } = await device.run(
          firstGradientTask,
          { problem, members },
          createRun().signal,
        )
        expect(relativeError(losses, expected.losses)).toBeLessThan(1e-5)
        expect(relativeError(gradient, expected.gradient)).toBeLessThan(1e-5)
      },
    )

    it('trains to the same weights, with members that stop at different epochs', async () => {
      const problem = {
        ...small.problem,
        schedule: { ...small.problem.schedule, epochs: 12, patience: 1, learningRate: 0.1 },
      }
      const run = createRun({ backend })
      const [here, there] = [
        await trainEnsemble(problem, small.members, createRun()),
        await trainEnsemble(problem, small.members, run),
      ]
      expect([there.backend, run.notices]).toEqual([backend, []])
      expect(new Set(here.epochs).size).toBeGreaterThan(1)
      expect(there.epochs).toEqual(here.epochs)
      expect(relativeError(there.curves.validation, here.curves.validation)).toBeLessThan(1e-4)
      expect(relativeError(there.ensemble.weights, here.ensemble.weights)).toBeLessThan(1e-3)
    })

    it('can be cancelled', async () => {
      const controller = new AbortController()
      const run = createRun({ backend, signal: controller.signal, progress: () => controller.abort() })
      await expect(trainEnsemble(endless, small.members, run)).rejects.toMatchObject({ name: 'AbortError' })
      expect([device.pid, run.notices]).toEqual([undefined, []])
    })
  })
}

describeOnBackend('webgpu', (device) => {
  it('fails when an allocation is refused, where WebGPU would carry on', () => {
    const script = `
      import { openWebGpu } from '${pathToFileURL(packagePath('src-main/compute/backends/open-webgpu.ts'))}'
      const { webgpu } = await openWebGpu((error) => process.stdout.write(error.message, () => process.exit()))
      webgpu.createBuffer({ size: webgpu.limits.maxBufferSize + 4, usage: GPUBufferUsage.STORAGE })
      await webgpu.queue.onSubmittedWorkDone()
      process.exit()`
    expect(
      execFileSync(process.execPath, ['--input-type=module', '--eval', script], { encoding: 'utf8' }),
    ).toMatch(/exceeds/)
  })

  it('falls back to the CPU with a notice when its process dies mid-run', async () => {
    const problem = { ...small.problem, schedule: { ...endless.schedule, epochs: 500 } }
    const run = createRun({
      backend: 'webgpu',
      progress: () => device.pid && process.kill(device.pid, 'SIGKILL'),
    })
    const { backend, ensemble } = await trainEnsemble(problem, small.members, run)
    expect(backend).toBe('cpu')
    expect(run.notices).toEqual([
      expect.stringMatching(/^The webgpu backend failed on .*its process stopped.*so the CPU took over\.$/),
    ])
    expect(ensemble).toEqual((await trainEnsemble(problem, small.members, createRun())).ensemble)
  })
})

describeOnBackend('tensorflow', () => {
  it('trains members in turn when they would not fit in memory together', async () => {
    const problem = { ...small.problem, schedule: { ...small.problem.schedule, batchSize: 2 ** 25 } }
    const progress = vi.fn()
    const there = await trainEnsemble(problem, small.members, createRun({ backend: 'tensorflow', progress }))
    const here = await trainEnsemble(problem, small.members, createRun())
    expect(progress).toHaveBeenCalledTimes(small.members.length * problem.schedule.epochs)
    expect(relativeError(there.ensemble.weights, here.ensemble.weights)).toBeLessThan(1e-3)
  })
})

describe('choosing a backend', () => {
  const work = {
    backends: ['tensorflow', 'webgpu'],
    worthGpu: true,
    onDevice: async ({ backend }) => backend,
    onCpu: async () => 'cpu',
  }
  afterEach(() => {
    vi.restoreAllMocks()
    vi.unstubAllEnvs()
  })

  it('opens nothing for a small job', async () => {
    const opened = Object.values(devices).map((device) => vi.spyOn(device, 'open'))
    expect((await trainEnsemble(small.problem, small.members, createRun({ backend: 'auto' }))).backend).toBe(
      'cpu',
    )
    for (const open of opened) expect(open).not.toHaveBeenCalled()
  })

  it('explains why a backend that was asked for is unavailable', async () => {
    vi.stubEnv('WINNOW_TENSORFLOW', tmpdir())
    await expect(onBackend(work, createRun({ backend: 'tensorflow' }))).rejects.toMatchObject({
      code: 'unavailable',
      message: expect.stringMatching(/tfjs-node-gpu is not installed.*winnow doctor/),
    })
  })
})
