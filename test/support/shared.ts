import { existsSync } from 'node:fs'
import { describe } from 'vitest'
import { packagePath } from '../../src-main/compute/locations.ts'

export const sharedPath = (...parts) => packagePath('..', 'shared', ...parts)

/** For tests that need the reference tables and models, which are not part of the repository. */
export const describeWithShared = (name, suite) =>
  existsSync(sharedPath('reference'))
    ? describe(name, suite)
    : describe.skip(`${name} (skipped: there is no ../shared folder of reference data)`, suite)
