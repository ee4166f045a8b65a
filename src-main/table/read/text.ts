import { createReadStream } from 'node:fs'
import { createGunzip } from 'node:zlib'
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js'
import { badFile, badRequest, WinnowError } from '../../../src-shared/errors.ts'
import { message, remedy } from '../../../src-shared/message.ts'
import { quoted } from '../wording.ts'
import type { SourceFile } from './grid.ts'
import { checkBytes } from './limits.ts'

// Small enough that a chunk's cells die young, which is what keeps garbage collection cheap.
const chunkBytes = 64 * 1024

export interface Leniency {
  /** A later file may be one column of sentences, which as a first file would be taken for notes. */
  anyLines?: boolean
  /** Bytes that are not valid become U+FFFD, for a reader that may not need the cells that hold them. */
  anyBytes?: boolean
}

export interface TextFile extends SourceFile, Leniency {
  isGzipped: boolean
}

async function* unpacked({ name, bytes, isGzipped, streamedFrom }: TextFile): AsyncGenerator<Uint8Array> {
  if (streamedFrom) return yield* createReadStream(streamedFrom, { highWaterMark: chunkBytes })
  if (!isGzipped) {
    for (let start = 0; start < bytes.length; start += chunkBytes)
      yield bytes.subarray(start, start + chunkBytes)
    return
  }
  let total = 0
  try {
    for await (const chunk of createGunzip({ chunkSize: chunkBytes }).end(bytes) as AsyncIterable<Buffer>) {
      checkBytes(name, (total += chunk.length))
      yield chunk
    }
  } catch (cause) {
    if (cause instanceof WinnowError) throw cause
    throw badFile(`${name} is a damaged or incomplete gzip file. Copy it again.`, {
      cause,
    })
  }
}

function decoderFor(encoding: string, fatal: boolean): TextDecoder {
  try {
    return new TextDecoder(encoding, { fatal })
  } catch {
    throw badRequest(
      message`There is no encoding ${quoted(encoding)}.[ Give ${remedy('choose-encoding')} a name such as utf-8, windows-1252 or utf-16le.]`,
    )
  }
}

/** The encoding that the file's byte-order mark names, if it has one. */
export async function markedEncoding(file: TextFile): Promise<string | null> {
  for await (const chunk of unpacked(file)) return getBOMEncoding(chunk)
  return null
}

/** The file's text in pieces, unpacked if it is gzipped. */
export async function* textChunks(file: TextFile, encoding: string): AsyncGenerator<string> {
  const decoder = decoderFor(encoding, !file.anyBytes)
  const notText = () =>
    badFile(
      message`${file.name} is not valid ${decoder.encoding.toUpperCase()} text, nor an Excel or Parquet file. Save it as one of these or, if it is text, choose its encoding[ with ${remedy('choose-encoding')}] (Excel on Windows saves windows-1252).`,
    )
  function decode(chunk?: Uint8Array): string {
    try {
      return decoder.decode(chunk, { stream: chunk !== undefined })
    } catch {
      throw notText()
    }
  }
  for await (const chunk of unpacked(file)) {
    const text = decode(chunk)
    if (text.includes('\0')) throw notText()
    yield text
  }
  yield decode()
}
