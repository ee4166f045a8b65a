import type { Database } from 'better-sqlite3'
import { readDocument, rewriteDocuments } from './documents.ts'

interface Selection {
  final: { wrapped: { name: string } | null; subgroups: { column: string }[] } | null
}

/** Format 1 did not say which protected columns the tested model read. It can be told while that model is still wrapped. */
export function migrateProtectedInputs(database: Database): void {
  const model = readDocument<{ name: string; binding: { inputs: { column: string }[] } }>(
    database,
    'wrapped-model',
  )
  rewriteDocuments<Selection>(database, 'selection', ({ final, ...selection }) => {
    if (!model || final?.wrapped?.name !== model.name) return { ...selection, final }
    const read = new Set(model.binding.inputs.map(({ column }) => column))
    const protectedInputs = final.subgroups.map(({ column }) => column).filter((column) => read.has(column))
    return { ...selection, final: { ...final, wrapped: { ...final.wrapped, protectedInputs } } }
  })
}
