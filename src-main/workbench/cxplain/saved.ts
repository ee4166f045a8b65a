import { z } from 'zod'
import {
  explanationSchema,
  measuredSchema,
  type ExplainSettings,
  type Explanation,
  type Measured,
} from '../../../src-shared/api/cxplain.ts'
import type { ResultStatus } from '../../../src-shared/api/saved.ts'
import { badRequest } from '../../../src-shared/errors.ts'
import { sharedFloat32 } from '../../compute/shared-arrays.ts'
import type { Explainer } from '../../cxplain/attribution.ts'
import { encodingSchema } from '../../cxplain/encoding/encoding.ts'
import type { Example } from '../../cxplain/explain.ts'
import type { Architecture } from '../../networks/types.ts'
import { defineDocument } from '../../store/document.ts'
import type { ProjectStore } from '../../store/project-store.ts'
import type { OpenProject } from '../context.ts'
import { explanationProvenance } from '../dependencies.ts'
import { provenanceSchema, statusOf } from '../provenance.ts'

const size = z.int().min(1)
const sizes = z.array(size).min(1)

const architectureSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('mlp'), inputs: size, hidden: sizes, outputs: size }),
  z.object({
    kind: z.literal('unet'),
    height: size,
    width: size,
    channels: size,
    block: size,
    filters: sizes,
  }),
  z.object({ kind: z.literal('sequence'), length: size, vocabulary: size, filters: size }),
]) satisfies z.ZodType<Architecture>

const savedSchema = z.object({
  provenance: provenanceSchema,
  explanation: explanationSchema,
  /** The table's columns that are explained. */
  columns: z.array(z.string()),
  /** How many rows have a `measuredDocument`. */
  keptRows: z.int(),
  /** `weights` names a stored file of float32 numbers, member by member. */
  explainer: z
    .object({
      encoding: encodingSchema,
      architecture: architectureSchema,
      members: size,
      weights: z.string(),
    })
    .nullable(),
})
export type Saved = z.infer<typeof savedSchema>

export const explanationDocument = defineDocument('cxplain', savedSchema)
/** The latest explanation by the other method, so that measuring Ω costs no trained explainer. */
export const otherDocument = defineDocument('cxplain.other', savedSchema)
/** By row, where there is no explainer: a later version could not fit the same model to measure them again. */
export const measuredDocument = defineDocument('cxplain.measured', measuredSchema)

export function requireSaved({ store }: OpenProject): Saved {
  const saved = store.get(explanationDocument)
  if (saved) return saved
  throw badRequest('This project has no explanation yet: train an explainer first.')
}

export const savedBy = (store: ProjectStore, method: ExplainSettings['method']): Saved | null =>
  [store.get(explanationDocument), store.get(otherDocument)].find(
    (saved) => saved?.explanation.settings.method === method,
  ) ?? null

export function switchExplanations(project: OpenProject): null {
  const { store } = project
  const [shown, other] = [requireSaved(project), store.get(otherDocument)]
  if (!other) throw badRequest('This project has only one explanation.')
  store.transaction(() => {
    store.put(explanationDocument, other)
    store.put(otherDocument, shown)
  })
  return null
}

export const explanationStatus = (project: OpenProject, { provenance, explanation }: Saved): ResultStatus =>
  statusOf(provenance, explanationProvenance(project, explanation))

export const asMeasured = ({ omega, change, helped }: Pick<Example, keyof Measured>) => ({
  omega: [...omega],
  change: [...change],
  helped,
})

type Computed = {
  explanation: Explanation
  columns: string[]
  explainer: Explainer | null
  examples: Example[]
}

/** Replaces the one before it by the same method, whose weights or rows go too. */
export function save(project: OpenProject, { explainer, examples, ...saved }: Computed, entry: string): void {
  const { store } = project
  const kept = explainer ? [] : examples
  store.transaction(() => {
    const [trained, measured] = [savedBy(store, 'cxplain'), savedBy(store, 'granger')]
    const other = explainer ? measured : trained
    if (other) store.put(otherDocument, other)
    if (!explainer) store.remove(measuredDocument)
    else if (trained?.explainer) store.removeFile(trained.explainer.weights)
    for (const example of kept) store.put(measuredDocument, asMeasured(example), String(example.row))
    store.put(explanationDocument, {
      ...saved,
      provenance: explanationProvenance(project, saved.explanation),
      keptRows: kept.length,
      explainer: explainer && storeExplainer(store, explainer),
    })
    store.log('explain', entry)
  })
}

function storeExplainer(store: ProjectStore, { encoding, ensemble }: Explainer): Saved['explainer'] {
  const { architecture, members, weights } = ensemble
  const bytes = new Uint8Array(weights.buffer, weights.byteOffset, weights.byteLength)
  return { encoding, architecture, members, weights: store.putFile(bytes) }
}

// Workers know an ensemble by identity, so one object serves every page of rows.
const loaded = new WeakMap<ProjectStore, { weights: string; ensemble: Explainer['ensemble'] }>()

export function loadExplainer(store: ProjectStore, stored: NonNullable<Saved['explainer']>): Explainer {
  const { encoding, architecture, members } = stored
  let held = loaded.get(store)
  if (held?.weights !== stored.weights) {
    const bytes = store.getFile(stored.weights)
    const weights = sharedFloat32(bytes.length / Float32Array.BYTES_PER_ELEMENT)
    new Uint8Array(weights.buffer).set(bytes)
    held = { weights: stored.weights, ensemble: { architecture, loss: 'kl', members, weights } }
    loaded.set(store, held)
  }
  return { encoding, ensemble: held.ensemble }
}
