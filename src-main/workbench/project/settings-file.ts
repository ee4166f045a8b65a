import { readFileSync } from 'node:fs'
import { mkdir } from 'node:fs/promises'
import { dirname } from 'node:path'
import type { z } from 'zod'
import { writeAtomically } from '../../compute/write-atomically.ts'

/** A convenience kept in a JSON file. One that cannot be read or written must not stop any work. */
export function settingsFile<Value>(path: string, schema: z.ZodType<Value>, fallback: Value) {
  let unsaved: Value | null = null
  let saving = Promise.resolve()

  async function save(value: Value): Promise<void> {
    await mkdir(dirname(path), { recursive: true })
    await writeAtomically(path, [JSON.stringify(value)])
    if (unsaved === value) unsaved = null
  }

  return {
    read(): Value {
      try {
        return unsaved ?? schema.parse(JSON.parse(readFileSync(path, 'utf8')))
      } catch {
        return fallback
      }
    },
    write(value: Value): Value {
      unsaved = value
      saving = saving.then(() => save(value)).catch(() => {})
      return value
    },
    saved: () => saving,
  }
}
