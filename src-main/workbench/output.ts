import { createHash } from 'node:crypto'
import { createReadStream, statSync } from 'node:fs'
import { resolve } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { z } from 'zod'
import { cannotWrite } from '../../src-shared/errors.ts'
import { fileIdentity } from '../compute/file-identity.ts'
import { writeAtomically, type Chunks } from '../compute/write-atomically.ts'
import { defineDocument } from '../store/document.ts'
import type { ProjectStore } from '../store/project-store.ts'
import type { OpenProject } from './context.ts'

export interface Destination {
  path: string
  /** Files that the output is made from, and that the project does not know. */
  inputs?: string[]
}

const inputDocument = defineDocument('input-path', z.string())
const projectName = /\.winnow(-journal|\.format-\d+\.bak)?$/i

/** Keeps outputs off a file that the project was made from, even after the file has been edited. */
export const rememberInput = (store: ProjectStore, path: string): void =>
  store.put(inputDocument, resolve(path), resolve(path))

/** An input is known by its bytes too, wherever it or the project has gone since. */
async function holdsCopyOf(store: ProjectStore, path: string): Promise<boolean> {
  const { size } = statSync(path)
  const alike = size > 0 ? store.filesOfSize(size) : []
  if (alike.length === 0) return false
  const hash = createHash('sha256')
  await pipeline(createReadStream(path), hash)
  return alike.includes(hash.digest('hex'))
}

async function isInput(store: ProjectStore, { path, inputs = [] }: Destination): Promise<boolean> {
  const existing = fileIdentity(path)
  if (existing === null) return false
  const known = [...inputs, ...store.list(inputDocument), ...(store.path ? [store.path] : [])]
  return known.some((input) => fileIdentity(input) === existing) || holdsCopyOf(store, path)
}

/** Every file that the analyst asks for is written here, so that none replaces a project, a table or a model. */
export async function writeOutput(
  { store }: OpenProject,
  destination: Destination,
  chunks: Chunks,
): Promise<void> {
  const { path } = destination
  if (projectName.test(path)) throw cannotWrite(`"${path}" is a project's name. Choose another.`)
  if (await isInput(store, destination))
    throw cannotWrite(
      `"${path}" is an input of this work, and writing there would overwrite it. Choose another name.`,
    )
  await writeAtomically(path, chunks)
}
