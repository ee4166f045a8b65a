import { createWriteStream } from 'node:fs'
import { rename, rm } from 'node:fs/promises'
import { pipeline } from 'node:stream/promises'
import { cannotWrite } from '../../src-shared/errors.ts'
import { draftFor } from './drafts.ts'

export type Chunks = Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>

const causes: Record<string, string> = {
  ENOENT: 'its folder does not exist',
  ENOTDIR: 'its folder does not exist',
  EISDIR: 'it is a folder',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'it is larger than this disk allows',
  EROFS: 'its folder is read-only',
  EACCES: 'its folder is read-only',
  EPERM: 'it is read-only or open in another program',
  EBUSY: 'it is open in another program',
}

/** The file appears whole, or whatever was at `path` stays as it was. */
export async function writeAtomically(path: string, chunks: Chunks): Promise<void> {
  const draft = draftFor(path)
  try {
    await pipeline(chunks, createWriteStream(draft, { flush: true }))
    await rename(draft, path)
  } catch (error) {
    await rm(draft).catch(() => {})
    const cause = causes[(error as NodeJS.ErrnoException).code ?? '']
    throw cause ? cannotWrite(`"${path}" could not be written: ${cause}.`) : error
  }
}
