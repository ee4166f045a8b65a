import { basename, resolve } from 'node:path'
import type { z } from 'zod'
import type { ModelDraft, modelRoutes, WrappedModel } from '../../../src-shared/api/model.ts'
import { joinWords } from '../../../src-shared/command-words.ts'
import { badModel, badSetup } from '../../../src-shared/errors.ts'
import type { Message } from '../../../src-shared/message.ts'
import { describeProtectedInputs } from '../../../src-shared/present/protection.ts'
import type { Wrapping } from '../../../src-shared/wrapping.ts'
import type { Binding } from '../../models/binding.ts'
import { readModelFiles } from '../../models/model-files.ts'
import { openProjectFile } from '../../store/project-file.ts'
import type { ProjectStore } from '../../store/project-store.ts'
import type { Context } from '../context.ts'
import { rememberInput } from '../output.ts'
import { dataProvenance } from '../dependencies.ts'
import { setupDocument } from '../project/contents.ts'
import { statusOf } from '../provenance.ts'
import { approve, isApproved } from './approvals.ts'
import { draftWrapping, type Drafted } from './draft.ts'
import {
  bodyOf,
  isInSample,
  requireSameTarget,
  requireWrapping,
  sourceOf,
  wrappingDocument,
  type ModelBody,
  type StoredWrapping,
} from './stored-wrapping.ts'

type WrapRequest = z.output<(typeof modelRoutes)['model.wrap']['request']>

interface Candidate {
  name: string
  body: ModelBody
  wrapping: Wrapping
  settled: Binding | null
  /** What it was wrapped to predict before. */
  target?: string | null
}

/** A project's model keeps its binding, unless other answers are given on how it meets the table. */
function fromProject(
  store: ProjectStore,
  answers: Wrapping | undefined,
  { project, settingsFolder }: Context,
): Candidate {
  const stored = requireWrapping(store)
  // Another file may have its own name for the target.
  const isRenamed =
    stored.target !== null && project.table.columns.every(({ name }) => name !== stored.target)
  if (project.setup.target !== null)
    requireSameTarget(isRenamed ? { ...stored, target: null } : stored, project.setup)
  const body = bodyOf(store, stored, settingsFolder)
  return {
    name: stored.name,
    body,
    wrapping: answers ?? stored.wrapping,
    settled: answers ? null : stored.binding,
    target: stored.target,
  }
}

function fromProjectFile(path: string, wrapping: Wrapping, context: Context): Candidate {
  const own = context.project.store
  const store = path === own.path ? own : openProjectFile(path)
  try {
    const { trainedOnTheseRows, ...answers } = wrapping
    const hasAnswers = Object.values(answers).some((answer) => answer !== undefined)
    const candidate = fromProject(store, hasAnswers ? answers : undefined, context)
    if (store !== own && store.get(setupDocument)?.repairs.length)
      context.run.notice(
        `The repairs of ${basename(path)} are not applied to this table: give them again if the model needs them.`,
      )
    return { ...candidate, wrapping: { ...candidate.wrapping, trainedOnTheseRows } }
  } finally {
    if (store !== own) store.close()
  }
}

async function candidateOf({ from, wrapping: answers }: WrapRequest, context: Context): Promise<Candidate> {
  const { project, settingsFolder } = context
  if (!from) return fromProject(project.store, answers, context)
  const wrapping = answers ?? {}
  if ('command' in from) {
    const command = { ...from.command, folder: resolve(from.command.folder ?? '') }
    await approve(settingsFolder, command)
    return {
      name: joinWords(command.words.map((word) => basename(word))),
      body: { format: 'command', command },
      wrapping,
      settled: null,
    }
  }
  const path = resolve(from.file)
  if (path.endsWith('.winnow')) return fromProjectFile(path, wrapping, context)
  return { name: basename(path), body: await readModelFiles(path), wrapping, settled: null }
}

async function drafted({ body, wrapping, settled }: Candidate, context: Context): Promise<Drafted> {
  const source = sourceOf(body, context.run.pool)
  try {
    return await draftWrapping(source, wrapping, settled, context)
  } finally {
    await source.close()
  }
}

export async function tryModel(request: WrapRequest, context: Context): Promise<ModelDraft> {
  const candidate = await candidateOf(request, context)
  return { name: candidate.name, format: candidate.body.format, ...(await drafted(candidate, context)).draft }
}

export function describeWrapping(stored: StoredWrapping, { project, settingsFolder }: Context): WrappedModel {
  const { name, summary, kept, wrapping, binding, notes, score } = stored
  const isCommand = kept.format === 'command'
  const protectedInputs = project.setup.protect.filter((name) =>
    binding.inputs.some(({ column }) => column === name),
  )
  return {
    name,
    format: kept.format,
    summary,
    sha256: isCommand ? null : kept.files[0].sha256,
    command: isCommand ? kept.command : null,
    approved: !isCommand || isApproved(settingsFolder, kept.command),
    canFit: isCommand && kept.canFit,
    inputs: binding.inputs.map(({ input, column, indicates }) => ({ input, column, indicates })),
    target: stored.target,
    classes: binding.classes,
    output: binding.output,
    wrapping,
    inSample: isInSample(stored),
    notes: protectedInputs.length > 0 ? [describeProtectedInputs(name, protectedInputs), ...notes] : notes,
    score,
    stale: statusOf(stored.provenance, dataProvenance(project)).stale,
  }
}

function removeFiles(store: ProjectStore): void {
  const kept = store.get(wrappingDocument)?.kept
  if (kept && kept.format !== 'command') for (const { sha256 } of kept.files) store.removeFile(sha256)
}

/** Any word of a command may name its script or its model. */
function pathsIn({ from }: WrapRequest): string[] {
  if (!from) return []
  return 'file' in from
    ? [from.file]
    : from.command.words.map((word) => resolve(from.command.folder ?? '', word))
}

export async function wrapModel(request: WrapRequest, context: Context): Promise<WrappedModel> {
  const { project } = context
  const { store } = project
  const candidate = await candidateOf(request, context)
  const { name, body, wrapping } = candidate
  const { draft, signature, binding } = await drafted(candidate, context)
  if (!binding) throw badModel(draft.obstacle as Message)
  const stored = store.transaction(() => {
    removeFiles(store)
    const made: StoredWrapping = {
      name,
      summary: draft.summary,
      kept:
        body.format === 'command'
          ? { ...body, canFit: signature.canFit ?? false }
          : {
              format: body.format,
              files: body.files.map((file) => ({ name: file.name, sha256: store.putFile(file.bytes) })),
            },
      wrapping,
      binding,
      notes: draft.notes,
      score: draft.score,
      target: project.setup.target ?? candidate.target ?? null,
      provenance: dataProvenance(project),
    }
    store.put(wrappingDocument, made)
    for (const path of pathsIn(request)) rememberInput(store, path)
    const trained = isInSample(made)
      ? 'Its scores count as in-sample.'
      : 'The analyst says that it was not trained on these rows.'
    store.log('model', `Wrapped the model ${name} (${draft.summary}). ${trained}`)
    return made
  })
  return describeWrapping(stored, context)
}

export function removeModel({ project }: Context): void {
  const { store } = project
  const { name } = requireWrapping(store)
  if (project.setup.learner === 'wrapped')
    throw badSetup('The wrapped model is also the learner: choose a built-in learner first.')
  store.transaction(() => {
    removeFiles(store)
    store.remove(wrappingDocument)
    store.log('model', `Removed the wrapped model ${name}.`)
  })
}
