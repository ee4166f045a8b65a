import type { Database } from 'better-sqlite3'
import { rewriteDocuments } from './documents.ts'

export function migrateSelection(database: Database): void {
  rewriteDocuments<{ players: unknown }>(database, 'selection', ({ players, ...rest }) => ({
    ...rest,
    variables: players,
  }))
}
