import { z } from 'zod'
import { modelScoreSchema } from '../../../src-shared/api/model.ts'
import { badModel, badRequest } from '../../../src-shared/errors.ts'
import { message, messageSchema, remedy } from '../../../src-shared/message.ts'
import type { Setup } from '../../../src-shared/setup.ts'
import {
  commandSchema,
  modelFormatSchema,
  wrappingSchema,
  type ModelCommand,
} from '../../../src-shared/wrapping.ts'
import type { Workers } from '../../compute/pool.ts'
import { bindingSchema } from '../../models/binding.ts'
import { commandSource } from '../../models/command.ts'
import type { ModelFiles } from '../../models/model-files.ts'
import { fileSource, type ModelSource } from '../../models/source.ts'
import { defineDocument } from '../../store/document.ts'
import type { ProjectStore } from '../../store/project-store.ts'
import { provenanceSchema } from '../provenance.ts'
import { requireApproval } from './approvals.ts'

const storedWrappingSchema = z.object({
  name: z.string(),
  summary: z.string(),
  kept: z.union([
    z.object({
      format: modelFormatSchema.exclude(['command']),
      files: z.array(z.object({ name: z.string(), sha256: z.string() })).min(1),
    }),
    z.object({ format: z.literal('command'), command: commandSchema, canFit: z.boolean() }),
  ]),
  /** What the analyst said, and what follows from it. */
  wrapping: wrappingSchema,
  binding: bindingSchema,
  notes: z.array(messageSchema),
  score: modelScoreSchema.nullable(),
  /** Of the study that was scored. */
  target: z.string().nullable(),
  provenance: provenanceSchema,
})
export type StoredWrapping = z.infer<typeof storedWrappingSchema>

export const wrappingDocument = defineDocument('wrapped-model', storedWrappingSchema)

/** A model's files, or its command. */
export type ModelBody = ModelFiles | { format: 'command'; command: ModelCommand }

export function requireWrapping(store: ProjectStore): StoredWrapping {
  const stored = store.get(wrappingDocument)
  if (stored) return stored
  throw badRequest(
    message`The project holds no wrapped model: wrap one in the Model step[, or give ${remedy('wrap-file')} or ${remedy('wrap-command')}].`,
  )
}

/** A model that was wrapped without a target may predict any column but those that it reads. */
export function requireSameTarget(
  { name, target, binding }: StoredWrapping,
  setup: Pick<Setup, 'target'>,
): void {
  if (target !== null && target !== setup.target)
    throw badModel(
      `${name} was wrapped to predict "${target}", which is no longer the target: make it the target again, or remove the model.`,
    )
  if (target === null && binding.inputs.some(({ column }) => column === setup.target))
    throw badModel(
      `${name} reads "${setup.target}", so it cannot predict it: choose another target, or remove the model.`,
    )
}

/** A stored command is handed out only once it has been approved on this machine. */
export function bodyOf(store: ProjectStore, { kept }: StoredWrapping, settingsFolder: string): ModelBody {
  if (kept.format === 'command')
    return { format: kept.format, command: requireApproval(settingsFolder, kept.command) }
  return {
    format: kept.format,
    files: kept.files.map(({ name, sha256 }) => ({ name, bytes: store.getFile(sha256) })),
  }
}

export const sourceOf = (body: ModelBody, pool: Workers): ModelSource =>
  body.format === 'command' ? commandSource(body.command) : fileSource(body, pool)

export const isInSample = ({ wrapping }: StoredWrapping): boolean => wrapping.trainedOnTheseRows !== false
