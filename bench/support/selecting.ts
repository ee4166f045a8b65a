import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import Papa from 'papaparse'
import type { RequestOf } from '../../src-shared/api/index.ts'
import type { Branch, Holdout } from '../../src-shared/api/selection.ts'
import type { Setup } from '../../src-shared/setup.ts'
import { packagePath } from '../../src-main/compute/locations.ts'
import { Workbench } from '../../src-main/workbench/workbench.ts'
import { timed } from './timing.ts'

const folder = mkdtempSync(join(tmpdir(), 'winnow-bench-'))
process.on('exit', () => rmSync(folder, { recursive: true, force: true }))

export const workbench = new Workbench({ emit() {}, folders: { projects: folder, settings: folder } })

export const dataFile = (name: string): string => packagePath('..', 'shared', 'data', name)

export function csvOf(columns: Record<string, unknown[]>): string {
  const fields = Object.keys(columns)
  const data = columns[fields[0]].map((_, row) => fields.map((field) => columns[field][row]))
  const path = join(folder, 'table.csv')
  writeFileSync(path, Papa.unparse({ fields, data }))
  return path
}

/** What `winnow select` does, with an empty cache. The times are those of the path alone, and `whole` has those from the file to the test. */
export async function select(
  file: string,
  setup: Partial<Setup>,
  strategy: RequestOf<'selection.start'> = {},
) {
  const { call } = workbench
  const reading = await timed(() => call('project.create', { from: { file }, setup, path: null }))
  const { seconds, cpuSeconds } = await timed(async () => {
    await call('selection.start', strategy)
    await call('selection.run', { until: 'recommendation' })
  })
  const testing = await timed(() => call('selection.finish', {}))
  const { branches, holdout } = testing.result
  const whole = {
    seconds: reading.seconds + seconds + testing.seconds,
    cpuSeconds: reading.cpuSeconds + cpuSeconds + testing.cpuSeconds,
  }
  return { branch: branches[0] as Branch, holdout: holdout as Holdout, seconds, cpuSeconds, whole }
}
