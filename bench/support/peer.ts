import { execFileSync, spawnSync } from 'node:child_process'
import { packagePath } from '../../src-main/compute/locations.ts'

export const python = process.env.WINNOW_PYTHON ?? 'python3'

/** Whether the Python that `WINNOW_PYTHON` names has these modules. */
export const peerHas = (...modules: string[]): boolean =>
  spawnSync(python, ['-c', `import ${modules.join(', ')}`]).status === 0

/** Runs bench/peers/NAME.py, which prints one JSON document. */
export function runPeer<Result>(name: string, ...given: string[]): Result {
  const script = packagePath('bench', 'peers', `${name}.py`)
  const printed = execFileSync(python, [script, ...given], { encoding: 'utf8', maxBuffer: 1 << 30 })
  return JSON.parse(printed) as Result
}
