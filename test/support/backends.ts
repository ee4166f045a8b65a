import { afterAll, beforeEach, describe } from 'vitest'
import { devices, statusOf } from '../../src-main/compute/backends/backends.ts'

/** For tests that need a native backend. Without it they are skipped, except in CI, where they fail. */
export function describeOnBackend(backend, suite) {
  describe(`on ${backend}`, () => {
    let status
    beforeEach(async ({ skip, signal }) => {
      status ??= await statusOf(backend, signal)
      if (status.available) return
      const why = `${backend} is unavailable (${status.reason}); see .ci/backends`
      if (process.env.CI) throw new Error(why)
      skip(why)
    })
    afterAll(() => devices[backend].close())
    suite(devices[backend])
  })
}
