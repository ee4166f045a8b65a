import { z } from 'zod'
import { explanationSchema } from '../../../src-shared/api/cxplain.ts'
import type { ResultStatus } from '../../../src-shared/api/saved.ts'
import { WinnowError } from '../../../src-shared/errors.ts'
import { sharedFloat32 } from '../../compute/shared-arrays.ts'
import type { Explainer } from '../../cxplain/attribution.ts'
import { encodingSchema } from '../../cxplain/encoding/encoding.ts'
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

export function requireSaved({ store }: OpenProject): Saved {
  const saved = store.get(explanationDocument)
  if (saved) return saved
  throw new WinnowError('bad-request', 'This project has no explanation yet: train an explainer first.')
}

export const explanationStatus = (project: OpenProject, { provenance, explanation }: Saved): ResultStatus =>
  statusOf(provenance, explanationProvenance(project, explanation))

export function requireFresh(project: OpenProject, saved: Saved): void {
  if (!explanationStatus(project, saved).stale) return
  throw new WinnowError(
    'bad-request',
    'The data or the model has changed since this explanation was made: compute it again.',
  )
}

/** Replaces the one before it, whose weights go too. */
export function save(
  store: ProjectStore,
  saved: Omit<Saved, 'explainer'>,
  explainer: Explainer | null,
  entry: string,
): void {
  store.transaction(() => {
    const earlier = store.get(explanationDocument)?.explainer
    if (earlier) store.removeFile(earlier.weights)
    store.put(explanationDocument, { ...saved, explainer: explainer && storeExplainer(store, explainer) })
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
