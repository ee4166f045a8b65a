import { isDeepStrictEqual } from 'node:util'
import { z } from 'zod'
import { decisionSchema, type Decision } from '../../../src-shared/api/selection.ts'
import { simplerLearnerSchema, type SimplerLearner } from '../../../src-shared/api/simpler.ts'
import { defineDocument } from '../../store/document.ts'
import type { ProjectStore } from '../../store/project-store.ts'
import type { OpenProject } from '../context.ts'
import { selectionProvenance } from '../dependencies.ts'
import { provenanceSchema, statusOf } from '../provenance.ts'

const choiceSchema = z.object({ provenance: provenanceSchema, kept: z.array(z.string()) })

/** It outlives any one selection, since a test that has been seen stays seen. */
const openingsDocument = defineDocument(
  'sealed-test',
  z.object({
    timesOpened: z.int(),
    /** Set while every opening has scored the same columns under the same settings. */
    onlyChoice: choiceSchema
      .extend({ cutoff: z.number(), simpler: simplerLearnerSchema.nullable().default(null) })
      .nullable(),
    /** What was to judge each choice, before its scores were first seen. */
    rules: z.array(choiceSchema.extend({ rule: decisionSchema })).default([]),
  }),
)

export const timesOpened = (store: ProjectStore): number => store.get(openingsDocument)?.timesOpened ?? 0

/** Counts an opening. Columns that have been tested before keep their first rule, or finishing again would undo a verdict. */
export function recordOpening(
  project: OpenProject,
  kept: string[],
  simpler: SimplerLearner | null,
  decision: Decision,
) {
  const { store } = project
  const { onlyChoice, rules = [] } = store.get(openingsDocument) ?? {}
  const choice = { provenance: selectionProvenance(project), kept }
  const isSame = (other: z.infer<typeof choiceSchema>) =>
    isDeepStrictEqual(other.kept, kept) && !statusOf(other.provenance, choice.provenance).stale
  const { cutoff } = decision
  const opened = timesOpened(store) + 1
  const isOnlyChoice =
    opened === 1 || (onlyChoice?.cutoff === cutoff && onlyChoice.simpler === simpler && isSame(onlyChoice))
  const earlier = rules.find(isSame)
  store.put(openingsDocument, {
    timesOpened: opened,
    onlyChoice: isOnlyChoice ? { ...choice, cutoff, simpler } : null,
    rules: earlier ? rules : [...rules, { ...choice, rule: decision }],
  })
  return { opened, isOnlyChoice, rule: earlier?.rule ?? decision }
}
