import { defineConfig } from 'vitest/config'
import base from '../../vitest.config.ts'

// Apart from `npm test`, since these need the registry, git and Linux.
export default defineConfig({
  test: { ...base.test, include: ['test/packages/*.check.ts'], testTimeout: 600_000, maxConcurrency: 3 },
})
