import { isDeepStrictEqual } from 'node:util'
import { z } from 'zod'
import type { ResultStatus } from '../../src-shared/api/saved.ts'
import { addedSettings } from '../store/added-settings.ts'
import { defineDocument } from '../store/document.ts'
import type { OpenProject } from './context.ts'

/** What made a saved result. Null for one that was already stale in format 1, which did not record it. */
export const provenanceSchema = z
  .object({
    /** Those that it depends on, defaults included, and fingerprints of the file and of any wrapped model. */
    settings: z.record(z.string(), z.unknown()),
    /** A fingerprint of the variables that the settings gave; null where they gave no study. */
    variables: z.string().nullable(),
    /** By method. One that is not named had its first version. */
    versions: z.record(z.string(), z.int()),
  })
  .nullable()
export type Provenance = NonNullable<z.infer<typeof provenanceSchema>>

/** Compares what made a result with what would make it `now`, from one of the functions in `dependencies.ts`. */
export function statusOf(made: Provenance | null, now: Provenance): ResultStatus {
  if (!made) return { stale: true, earlier: false }
  const settings: Provenance['settings'] = { ...addedSettings, ...made.settings }
  const hasOtherVariables = made.variables !== now.variables
  const stale = Object.entries(now.settings).some(
    // A pin matters only where it brings in a column that would be left out.
    ([name, value]) => !isDeepStrictEqual(settings[name], value) && (name !== 'keep' || hasOtherVariables),
  )
  const hasOtherVersion = Object.entries(now.versions).some(
    ([name, own]) => (made.versions[name] ?? 1) !== own,
  )
  return { stale, earlier: !stale && (hasOtherVersion || hasOtherVariables) }
}

/** A kind of result of which a project keeps the latest. */
export function defineResult<Result extends object>(
  name: string,
  schema: z.ZodType<Result>,
  provenanceOf: (project: OpenProject, result: Result) => Provenance,
) {
  const document = defineDocument(name, z.object({ provenance: provenanceSchema, result: schema }))
  return {
    document,
    save(project: OpenProject, result: Result): Result & ResultStatus {
      project.store.put(document, { provenance: provenanceOf(project, result), result })
      return { ...result, stale: false, earlier: false }
    },
    get(project: OpenProject): (Result & ResultStatus) | null {
      const saved = project.store.get(document)
      return saved && { ...saved.result, ...statusOf(saved.provenance, provenanceOf(project, saved.result)) }
    },
  }
}
