import { z } from 'zod'
import { proxySchema } from '../../../src-shared/api/importance.ts'
import {
  nestedSchema,
  stabilitySchema,
  substitutesSchema,
  suggestionSchema,
} from '../../../src-shared/api/selection.ts'
import { learnerSchema, taskSchema } from '../../../src-shared/setup.ts'
import type { Truth } from '../../selection/judge.ts'
import { pathStepSchema, strategySchema, type Path, type Shelf } from '../../selection/path.ts'
import { defineDocument } from '../../store/document.ts'
import type { ProjectStore } from '../../store/project-store.ts'

const names = z.array(z.string())
/** The hash of a file in the project. Unless said otherwise it holds little-endian doubles. */
const file = z.string()

/** Results keep their own copy of what they were scored against, so that they can be shown after the setup changes. */
const truthSchema = z.object({
  name: z.string(),
  task: taskSchema,
  classes: names.nullable(),
  files: z.object({
    values: file,
    weights: file.nullable(),
    groups: file.nullable(),
    times: file.nullable(),
  }),
})

const branchSchema = z.object({
  id: z.int(),
  name: z.string(),
  strategy: strategySchema,
  steps: z.array(pathStepSchema),
  position: z.int(),
  suggestion: suggestionSchema.extend({ pinned: names }).nullable(),
})
export type BranchRecord = z.infer<typeof branchSchema>

const predictionsSchema = z.object({ baseline: file, all: file, kept: file })

const finalSchema = z.object({
  branch: z.int(),
  strategy: strategySchema,
  kept: names,
  /** As it was before the sealed rows were seen. */
  cutoff: z.number(),
  truth: truthSchema,
  predictions: predictionsSchema,
  /** Of the kept columns in the working rows. */
  measurement: file,
  /** Gzipped JSON; null for a learner whose models live in another program. */
  models: z.object({ full: file, reduced: file }).nullable(),
  wrapped: z
    .object({ name: z.string(), columns: z.int(), inSample: z.boolean(), predictions: file })
    .nullable(),
  subgroups: z.array(z.object({ column: z.string(), names, codes: file })),
  proxies: z.array(proxySchema),
  warnings: z.array(z.string()),
})
export type FinalRecord = z.infer<typeof finalSchema>

const recordSchema = z.object({
  basis: z.string(),
  learner: learnerSchema,
  level: z.number(),
  variables: z.array(z.object({ name: z.string(), aliases: names })),
  truth: truthSchema,
  /** The measurements of no columns, and of all. */
  baseline: file,
  start: file,
  /** CXPlain's importance of each variable, once a branch has asked for it. */
  ranking: z.array(z.number()).nullable(),
  branches: z.array(branchSchema),
  activeBranch: z.int(),
  final: finalSchema.nullable(),
  substitutes: substitutesSchema.nullable(),
  /** Each of the rest is shown only under the `settings` that it was computed with. */
  budgets: z
    .object({ settings: z.string(), sets: z.array(z.object({ kept: names, measurement: file })) })
    .nullable(),
  stability: z.object({ settings: z.string(), result: stabilitySchema }).nullable(),
  nested: z
    .object({ settings: z.string(), folds: nestedSchema.shape.folds, predictions: predictionsSchema })
    .nullable(),
})
export type SelectionRecord = z.infer<typeof recordSchema>

export const selectionDocument = defineDocument('selection', recordSchema)
/** It outlives any one selection, since a test that has been seen stays seen. */
export const openingsDocument = defineDocument(
  'sealed-test',
  z.object({
    timesOpened: z.int(),
    /** Set while every opening has scored the same columns under the same settings. */
    onlyChoice: z.string().nullable().default(null),
  }),
)

export const timesOpened = (store: ProjectStore): number => store.get(openingsDocument)?.timesOpened ?? 0

export const shelfIn = (store: ProjectStore): Shelf => ({
  put: (values) => store.putFile(new Uint8Array(new Float64Array(values).buffer)),
  get: (hash) => new Float64Array(new Uint8Array(store.getFile(hash)).buffer),
})

export function shelveTruth(
  shelf: Shelf,
  { target, weights, groups, times }: Truth,
): z.infer<typeof truthSchema> {
  const put = (values: ArrayLike<number> | null) => values && shelf.put(Float64Array.from(values))
  const files = {
    values: shelf.put(target.values),
    weights: put(weights),
    groups: put(groups),
    times: put(times),
  }
  return { name: target.name, task: target.task, classes: target.classes, files }
}

export function truthOn(shelf: Shelf, { files, ...target }: z.infer<typeof truthSchema>): Truth {
  const get = (hash: string | null) => (hash === null ? null : shelf.get(hash))
  const values = shelf.get(files.values)
  const groups = get(files.groups)
  return {
    rows: values.length,
    target: { ...target, values },
    weights: get(files.weights),
    groups: groups && Int32Array.from(groups),
    times: get(files.times),
  }
}

export function mapPredictions<From, To>(
  { baseline, all, kept }: { baseline: From; all: From; kept: From },
  change: (predictions: From) => To,
) {
  return { baseline: change(baseline), all: change(all), kept: change(kept) }
}

function filesOf({ truth, baseline, start, branches, final, budgets, nested }: SelectionRecord): Set<string> {
  const files = [
    ...[truth.files, final?.truth.files, final?.predictions, final?.models, nested?.predictions].flatMap(
      (part) => Object.values(part ?? {}),
    ),
    ...[baseline, start, final?.measurement, final?.wrapped?.predictions],
    ...[...branches.flatMap(({ steps }) => steps), ...(budgets?.sets ?? [])].map(
      ({ measurement }) => measurement,
    ),
    ...(final?.subgroups ?? []).map(({ codes }) => codes),
  ]
  return new Set(files.filter((hash) => typeof hash === 'string'))
}

/** Saves the record with its log entry, and removes the files that only the earlier record needed. */
export function saveRecord(
  store: ProjectStore,
  record: SelectionRecord,
  entry?: Parameters<ProjectStore['log']>,
): void {
  store.transaction(() => {
    const earlier = store.get(selectionDocument)
    for (const hash of earlier ? filesOf(earlier).difference(filesOf(record)) : []) store.removeFile(hash)
    store.put(selectionDocument, record)
    if (entry) store.log(...entry)
  })
}

export const columnsOf = ({ variables }: SelectionRecord): string[] => variables.map(({ name }) => name)

export const activeBranch = ({ branches, activeBranch }: SelectionRecord): BranchRecord =>
  branches.find(({ id }) => id === activeBranch) as BranchRecord

/** The branch's first `position` steps; by default those that stand. */
export const pathOf = (record: SelectionRecord, branch: BranchRecord, position = branch.position): Path => ({
  columns: columnsOf(record),
  start: record.start,
  steps: branch.steps.slice(0, position),
})
