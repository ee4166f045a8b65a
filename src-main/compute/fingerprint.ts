import { createHash } from 'node:crypto'

/** A value that has been through a schema comes back with its keys in another order. */
const withSortedKeys = (_key: string, value: unknown): unknown =>
  value && typeof value === 'object' && !Array.isArray(value)
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value

/** A short name for the given typed arrays and JSON values, for cache keys and staleness. */
export function fingerprint(...parts: unknown[]): string {
  const hash = createHash('sha256')
  for (const part of parts) {
    const bytes = ArrayBuffer.isView(part)
      ? new Uint8Array(part.buffer, part.byteOffset, part.byteLength)
      : Buffer.from(JSON.stringify(part ?? null, withSortedKeys))
    hash.update(`${bytes.length}:`).update(bytes)
  }
  return hash.digest('hex').slice(0, 32)
}
