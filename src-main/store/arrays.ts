import { z } from 'zod'
import { taskSchema } from '../../src-shared/setup.ts'
import { mapValues } from '../compute/map-values.ts'
import type { ArrayStore } from '../evaluation/archive.ts'
import type { Truth } from '../evaluation/comparison.ts'
import type { ProjectStore } from './project-store.ts'

/** Each array is a file of little-endian doubles, named by its hash. */
export const arraysIn = (store: ProjectStore): ArrayStore => ({
  put: (values) => store.putFile(new Uint8Array(new Float64Array(values).buffer)),
  get: (hash) => new Float64Array(new Uint8Array(store.getFile(hash)).buffer),
})

const file = z.string()

/** Results keep their own copy of what they were scored against, so that they can be shown after the setup changes. */
const singleTruthSchema = z.object({
  name: z.string(),
  task: taskSchema,
  classes: z.array(z.string()).nullable(),
  constants: z
    .record(z.string(), z.union([z.number(), z.string(), z.array(z.number()), z.array(z.string())]))
    .optional(),
  files: z.object({
    values: file,
    extras: z.record(z.string(), file).optional(),
    weights: file.nullable(),
    groups: file.nullable(),
    times: file.nullable(),
  }),
})
export const truthSchema = singleTruthSchema.extend({ parts: z.array(singleTruthSchema).optional() })
export type SavedTruth = z.infer<typeof truthSchema>

export function saveTruth(
  arrays: ArrayStore,
  { target, weights, groups, times }: Omit<Truth, 'rows'>,
): SavedTruth {
  const put = (values: ArrayLike<number> | null) => values && arrays.put(Float64Array.from(values))
  const files = {
    values: arrays.put(target.values),
    ...(target.extras && { extras: mapValues(target.extras, arrays.put) }),
    weights: put(weights),
    groups: put(groups),
    times: put(times),
  }
  const { name, task, classes, constants } = target
  const parts = target.parts?.map((part) => saveTruth(arrays, { target: part, weights, groups, times }))
  return { name, task, classes, ...(constants && { constants }), files, ...(parts && { parts }) }
}

export function filesOfTruth({ files: { extras = {}, ...files }, parts = [] }: SavedTruth): string[] {
  const own = [...Object.values(files), ...Object.values(extras)].filter((hash) => hash !== null)
  return [...own, ...parts.flatMap(filesOfTruth)]
}

export function loadTruth(arrays: ArrayStore, { files, parts, ...target }: SavedTruth): Truth {
  const get = (hash: string | null) => (hash === null ? null : arrays.get(hash))
  const values = arrays.get(files.values)
  const groups = get(files.groups)
  return {
    rows: values.length,
    target: {
      ...target,
      values,
      ...(files.extras && { extras: mapValues(files.extras, arrays.get) }),
      ...(parts && { parts: parts.map((part) => loadTruth(arrays, part).target) }),
    },
    weights: get(files.weights),
    groups: groups && Int32Array.from(groups),
    times: get(files.times),
  }
}
