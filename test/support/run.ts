import { Pool } from '../../src-main/compute/pool.ts'

const sharedPool = new Pool(2)

/** A `Run` with a cache in memory, which keeps its notices. */
export function createRun(overrides = {}) {
  const notices = []
  return {
    pool: sharedPool,
    signal: new AbortController().signal,
    cache: new Map(),
    backend: 'cpu',
    progress() {},
    notice: (text) => notices.push(text),
    notices,
    ...overrides,
  }
}
