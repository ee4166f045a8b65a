import type { Setup } from '../../src-shared/setup.ts'

/**
 * Every setting that the first release lacked, with the value under which a project saved without it behaves as it
 * did. These are not defaults, and never change.
 */
export const addedSettings: Partial<Setup> = {
  stop: 'best',
  exposure: null,
  order: [],
  otherTargets: [],
  event: null,
  horizon: null,
  autoGroup: false,
  rowOrder: null,
  calendar: false,
  testOn: 'late-groups',
  limitWild: false,
  monotone: [],
}
