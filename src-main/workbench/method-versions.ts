import { estimatorCatalog } from '../../src-shared/catalog/estimators.ts'
import type { ResultCache } from '../compute/run.ts'

/** Raise one whenever its method's figures change. Learners and estimators have theirs in their own records. */
export const methodVersions = {
  selection: 3,
  omega: 1,
  weightedOmega: 2,
  explainer: 2,
  rowShapley: 1,
  verdicts: 2,
  writtenCells: 2,
  description: 1,
}

/** Hides what other versions cached, so that no key need name them. Keys do name the learner's. */
export function versionedCache(cache: ResultCache): ResultCache {
  const estimators = Object.values(estimatorCatalog).map(({ version }) => version)
  const prefix = [...Object.values(methodVersions), ...estimators].join('.')
  return {
    get: (key) => cache.get(`${prefix} ${key}`),
    set: (key, values) => cache.set(`${prefix} ${key}`, values),
  }
}
