import { createHash } from 'node:crypto'

/** A short name for the given typed arrays and JSON values, for cache keys and staleness. */
export function fingerprint(...parts: unknown[]): string {
  const hash = createHash('sha256')
  for (const part of parts) {
    const bytes = ArrayBuffer.isView(part)
      ? new Uint8Array(part.buffer, part.byteOffset, part.byteLength)
      : Buffer.from(JSON.stringify(part ?? null))
    hash.update(`${bytes.length}:`).update(bytes)
  }
  return hash.digest('hex').slice(0, 32)
}
