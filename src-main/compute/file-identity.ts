import { statSync } from 'node:fs'

/** The same for every path that leads to one file, and null where none does. */
export function fileIdentity(path: string): string | null {
  try {
    const file = statSync(path, { bigint: true })
    return file.isFile() ? `${file.dev}:${file.ino}` : null
  } catch {
    return null
  }
}
