import { z } from 'zod'
import { dataDoubtSchema } from '../../../src-shared/api/data.ts'
import { proxySchema } from '../../../src-shared/api/importance.ts'
import { blendSchema } from '../../../src-shared/api/learner-scores.ts'
import type { ResultStatus } from '../../../src-shared/api/saved.ts'
import {
  decisionSchema,
  holdoutSchema,
  nestedSchema,
  recommendationSchema,
  stabilitySchema,
  substitutesSchema,
  suggestionSchema,
  type TestKind,
} from '../../../src-shared/api/selection.ts'
import { simplerLearnerSchema } from '../../../src-shared/api/simpler.ts'
import { stretchesSchema } from '../../../src-shared/api/stretches.ts'
import { activeBranch } from '../../../src-shared/choice.ts'
import { messageSchema } from '../../../src-shared/message.ts'
import { learnerSchema, type Setup } from '../../../src-shared/setup.ts'
import { without } from '../../compute/without.ts'
import { archiveEntrySchema } from '../../evaluation/archive.ts'
import { costsOf } from '../../selection/costs.ts'
import {
  curveKeySchema,
  pathStepSchema,
  strategySchema,
  type Path,
  type Terms,
} from '../../selection/path.ts'
import { pinnedBy } from '../../selection/problem.ts'
import { filesOfTruth, truthSchema } from '../../store/arrays.ts'
import { defineDocument } from '../../store/document.ts'
import type { ProjectStore } from '../../store/project-store.ts'
import type { OpenProject } from '../context.ts'
import { selectionProvenance } from '../dependencies.ts'
import { provenanceSchema, statusOf } from '../provenance.ts'

const names = z.array(z.string())
/** The hash of a file in the project. Unless said otherwise it holds little-endian doubles. */
const file = z.string()

/** `from` and `to` are positions, which differ where the pin brought its column back. */
const pinChangeSchema = z.object({ column: z.string(), pinned: z.boolean(), from: z.int(), to: z.int() })

const branchSchema = z.object({
  id: z.int(),
  name: z.string(),
  strategy: strategySchema,
  steps: z.array(pathStepSchema),
  position: z.int(),
  /** Its own `setup.keep`, as of the last job. Read it through `keepOf`. */
  keep: names.default([]),
  /** What Undo and Redo can still reach, the nearest last. */
  pinsDone: z.array(pinChangeSchema).default([]),
  pinsUndone: z.array(pinChangeSchema).default([]),
  suggestion: suggestionSchema.omit({ why: true }).extend({ pinned: names, level: z.number() }).nullable(),
})
export type BranchRecord = z.infer<typeof branchSchema>

const resampledSchema = z.object({ settings: z.string(), level: z.number() })

/** The learner that was taken for the kept columns, if it is not the project's. */
const simpler = simplerLearnerSchema.nullable().default(null)

const finalSchema = z.object({
  branch: z.int(),
  strategy: strategySchema,
  kept: names,
  simpler,
  /** The settings under which Winnow makes this choice by itself; null if the analyst departed from it. */
  automatic: resampledSchema.nullable(),
  /** Null where the rows of `truth` were sealed. */
  folds: holdoutSchema.shape.folds,
  /** As it was before the test was seen. */
  cutoff: z.number(),
  /** What was to judge these columns when they were first tested. Format 1 has only the record's `decision`. */
  rule: decisionSchema.nullable().default(null),
  recommendation: recommendationSchema.nullable().default(null),
  truth: truthSchema,
  predictions: z.object({ baseline: file, all: file, kept: file }),
  /** Each tested row's place in the imported table. Format 1 did not keep it, nor `outOfFold`. */
  tableRows: file.nullable().default(null),
  /** The final learner's predictions for the working rows. */
  outOfFold: file.nullable().default(null),
  /** Gzipped JSON; null for a learner whose models live in another program. Only format 1 kept `full`. */
  models: z.object({ full: file.nullable(), reduced: file }).nullable(),
  /** Whether the models have seen every row. Those of format 1 lack the sealed ones. */
  isRefitted: z.boolean().default(false),
  blend: blendSchema.nullable().default(null),
  wrapped: z
    .object({
      name: z.string(),
      columns: z.int(),
      inSample: z.boolean(),
      protectedInputs: names.default([]),
      predictions: file,
    })
    .nullable(),
  subgroups: z.array(z.object({ column: z.string(), names, codes: file })),
  proxies: z.array(proxySchema),
  doubts: z.array(dataDoubtSchema).default([]),
  warnings: z.array(messageSchema),
})
export type FinalRecord = z.infer<typeof finalSchema>

export const testOfFinal = ({ folds }: FinalRecord): TestKind => (folds ? 'nested' : 'sealed')

const recordSchema = z.object({
  provenance: provenanceSchema,
  learner: learnerSchema,
  /** As it was at the last change. */
  decision: decisionSchema,
  /** What the last job concluded under that decision and these pins, so that no later rule changes it. */
  verdicts: z
    .object({
      pinned: names,
      recommendations: z.array(recommendationSchema),
      conclusion: holdoutSchema.pick({ text: true, predicts: true }).nullable(),
    })
    .nullable(),
  variables: z.array(z.object({ name: z.string(), aliases: names })),
  copies: z.array(names).default([]),
  truth: truthSchema,
  archive: z.array(archiveEntrySchema),
  start: curveKeySchema,
  stretches: stretchesSchema.nullable().default(null),
  /** CXPlain's importance of each variable, once a branch has asked for it. */
  ranking: z.array(z.number()).nullable(),
  branches: z.array(branchSchema),
  activeBranch: z.int(),
  final: finalSchema.nullable(),
  /** Each of the rest is shown only under the `settings` and `level` that it was computed with. */
  substitutes: z.object({ level: z.number(), result: substitutesSchema }).nullable(),
  budgets: z.object({ settings: z.string(), sets: z.array(names) }).nullable(),
  stability: resampledSchema.extend({ result: stabilitySchema }).nullable(),
  nested: resampledSchema
    .extend({ folds: nestedSchema.shape.folds, archive: z.array(archiveEntrySchema) })
    .nullable(),
})
export type SelectionRecord = z.infer<typeof recordSchema>

export const selectionDocument = defineDocument('selection', recordSchema)

function filesOf({ truth, archive, final, nested }: SelectionRecord): Set<string> {
  const files = [
    ...filesOfTruth(truth),
    ...(final ? filesOfTruth(final.truth) : []),
    ...[final?.predictions, final?.models].flatMap((part) => Object.values(part ?? {})),
    ...[...archive, ...(nested?.archive ?? []), final?.wrapped].map((entry) => entry?.predictions),
    final?.tableRows,
    final?.outOfFold,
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

export const selectionStatus = (project: OpenProject, { provenance }: SelectionRecord): ResultStatus =>
  statusOf(provenance, selectionProvenance(project))

export const columnsOf = ({ variables }: SelectionRecord): string[] => variables.map(({ name }) => name)

/** The branch's first `position` steps; by default those that stand. */
export const pathOf = (record: SelectionRecord, branch: BranchRecord, position = branch.position): Path => ({
  columns: columnsOf(record),
  start: record.start,
  steps: branch.steps.slice(0, position),
})

/** The steps that a recommendation weighs: all, unless one of the analyst's own has been undone. */
export function intendedPath(record: SelectionRecord, branch: BranchRecord): Path {
  const undone = branch.steps.findIndex(({ suggested }, place) => !suggested && place >= branch.position)
  return pathOf(record, branch, undone < 0 ? branch.steps.length : undone)
}

/** The setup holds the active branch's pins. One that was set or lifted there, outside the wizard, counts for every branch. */
export function keepOf(record: SelectionRecord, branch: BranchRecord, { keep }: Setup): string[] {
  if (branch.id === record.activeBranch) return keep
  const before = activeBranch(record).keep
  return [...new Set([...without(branch.keep, without(before, keep)), ...without(keep, before)])]
}

export const termsOf = (record: SelectionRecord, branch: BranchRecord, setup: Setup): Terms => ({
  pinned: pinnedBy(record.variables, keepOf(record, branch, setup)),
  costs: costsOf(record.variables, setup.costs),
  copies: record.copies,
})
