import { defineConfig } from 'vitest/config'
import './test/support/compile-cache.ts'

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    maxWorkers: '100%',
    testTimeout: 240_000,
    hookTimeout: 240_000,
    // Node runs the TypeScript itself, as it does in the workers, and hot loops keep their real speed.
    experimental: { viteModuleRunner: false, nodeLoader: false },
  },
})
