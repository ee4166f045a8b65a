import type { ArrayStore } from '../evaluation/archive.ts'
import type { ProjectStore } from './project-store.ts'

/** Each array is a file of little-endian doubles, named by its hash. */
export const arraysIn = (store: ProjectStore): ArrayStore => ({
  put: (values) => store.putFile(new Uint8Array(new Float64Array(values).buffer)),
  get: (hash) => new Float64Array(new Uint8Array(store.getFile(hash)).buffer),
})
