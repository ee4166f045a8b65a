import { readFileSync } from 'node:fs'
import { findPackageJSON } from 'node:module'
import { backendStatusSchema, type systemRoutes } from '../../../src-shared/api/system.ts'
import { statusOf } from '../../compute/backends/backends.ts'
import { version } from '../../compute/version.ts'
import type { Handlers } from '../context.ts'

const libraries = ['@tensorflow/tfjs-core', 'webgpu', 'onnxruntime-web', 'better-sqlite3']

function installedVersion(name: string): string {
  const manifest = readFileSync(findPackageJSON(name, import.meta.url) as string, 'utf8')
  return (JSON.parse(manifest) as { version: string }).version
}

export const systemHandlers: Handlers<typeof systemRoutes> = {
  'system.describe': async (_, { run }) => ({
    versions: [
      { name: 'winnow', version },
      { name: 'node', version: process.versions.node },
      ...libraries.map((name) => ({ name, version: installedVersion(name) })),
    ],
    platform: `${process.platform}-${process.arch}`,
    threads: run.pool.size,
    backends: await Promise.all(
      backendStatusSchema.shape.name.options.map((name) => statusOf(name, run.signal)),
    ),
  }),
}
