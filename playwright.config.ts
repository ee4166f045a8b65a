import { defineConfig } from '@playwright/test'
import { installedElectron } from './src-main/hosts/electron/binary.ts'
import './test/support/compile-cache.ts'

export default defineConfig({
  testDir: 'test/e2e',
  timeout: 240_000,
  expect: { timeout: 60_000 },
  workers: 2,
  forbidOnly: true,
  reporter: 'list',
  projects: [{ name: 'browser' }, ...(installedElectron() ? [{ name: 'electron' }] : [])],
})
