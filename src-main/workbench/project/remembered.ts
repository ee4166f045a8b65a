import { mkdirSync, readFileSync } from 'node:fs'
import { dirname } from 'node:path'
import writeFileAtomic from 'write-file-atomic'
import type { z } from 'zod'

/** A convenience kept in a JSON file. One that cannot be read or written must not stop any work. */
export class Remembered<Value> {
  #path: string
  #schema: z.ZodType<Value>
  #fallback: Value

  constructor(path: string, schema: z.ZodType<Value>, fallback: Value) {
    this.#path = path
    this.#schema = schema
    this.#fallback = fallback
  }

  read(): Value {
    try {
      return this.#schema.parse(JSON.parse(readFileSync(this.#path, 'utf8')))
    } catch {
      return this.#fallback
    }
  }

  write(value: Value): Value {
    try {
      mkdirSync(dirname(this.#path), { recursive: true })
      writeFileAtomic.sync(this.#path, JSON.stringify(value))
    } catch {
      this.#fallback = value
    }
    return value
  }
}
