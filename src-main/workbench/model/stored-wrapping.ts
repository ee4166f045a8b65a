import { z } from 'zod'
import { modelScoreSchema, type WrappedModel } from '../../../src-shared/api/model.ts'
import { WinnowError } from '../../../src-shared/errors.ts'
import type { Setup } from '../../../src-shared/setup.ts'
import {
  commandSchema,
  modelFormatSchema,
  wrappingSchema,
  type ModelCommand,
} from '../../../src-shared/wrapping.ts'
import { fingerprint } from '../../compute/fingerprint.ts'
import type { Pool } from '../../compute/pool.ts'
import { bindingSchema } from '../../models/binding.ts'
import { commandFingerprint, commandSource } from '../../models/command.ts'
import type { ModelFiles } from '../../models/model-files.ts'
import { fileSource, type ModelSource } from '../../models/source.ts'
import { defineDocument } from '../../store/document.ts'
import type { ProjectStore } from '../../store/project-store.ts'
import type { Context, OpenProject } from '../context.ts'
import type { Study } from '../study.ts'
import { isApproved, requireApproval } from './approvals.ts'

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
  notes: z.array(z.string()),
  score: modelScoreSchema.nullable(),
  /** Of the study that was scored. */
  target: z.string().nullable(),
  dataBasis: z.string().nullable(),
})
export type StoredWrapping = z.infer<typeof storedWrappingSchema>

export const wrappingDocument = defineDocument('wrapped-model', storedWrappingSchema)

/** A model's files, or its command. */
export type ModelBody = ModelFiles | { format: 'command'; command: ModelCommand }

export function requireWrapping(store: ProjectStore): StoredWrapping {
  const stored = store.get(wrappingDocument)
  if (stored) return stored
  throw new WinnowError(
    'bad-request',
    'The project holds no wrapped model: wrap one in the Model step, or give --model or --command.',
  )
}

export function requireSameTarget({ name, target }: StoredWrapping, setup: Setup): void {
  if (target === null || target === setup.target) return
  throw new WinnowError(
    'bad-model',
    `${name} was wrapped to predict "${target}", which is no longer the target: wrap it again, or remove it.`,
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

export const sourceOf = (body: ModelBody, pool: Pool): ModelSource =>
  body.format === 'command' ? commandSource(body.command) : fileSource(body, pool)

export function studyOrNull(project: OpenProject): Study | null {
  try {
    return project.study()
  } catch (error) {
    if (error instanceof WinnowError) return null
    throw error
  }
}

/** Changes with the study, and with the model or its wrapping. */
export function modelBasis(project: OpenProject): string {
  const stored = project.store.get(wrappingDocument)
  const body = stored?.kept.format === 'command' ? commandFingerprint(stored.kept.command) : stored?.kept
  return fingerprint(studyOrNull(project)?.basis, body, stored?.binding, stored && isInSample(stored))
}

export const isInSample = ({ wrapping }: StoredWrapping): boolean => wrapping.trainedOnTheseRows !== false

export function describeWrapping(stored: StoredWrapping, { project, settingsFolder }: Context): WrappedModel {
  const { name, summary, kept, wrapping, binding, notes, score } = stored
  const isCommand = kept.format === 'command'
  return {
    name,
    format: kept.format,
    summary,
    sha256: isCommand ? null : kept.files[0].sha256,
    command: isCommand ? kept.command : null,
    approved: !isCommand || isApproved(settingsFolder, kept.command),
    canFit: isCommand && kept.canFit,
    inputs: binding.inputs.map(({ input, column }) => ({ input, column })),
    classes: binding.classes,
    output: binding.output,
    wrapping,
    inSample: isInSample(stored),
    notes,
    score,
    stale: stored.dataBasis !== (studyOrNull(project)?.dataBasis ?? null),
  }
}
