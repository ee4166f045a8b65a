import type { Database } from 'better-sqlite3'
import { addRecordChecksums, extendColumnChecksums } from './checksums.ts'
import { migrateExplanation } from './explanation.ts'
import { migrateMessages } from './messages.ts'
import { migrateProtectedInputs } from './protected-inputs.ts'
import { migrateProvenance } from './provenance.ts'
import { migrateSelection } from './selection.ts'

export function toFormat2(database: Database): void {
  extendColumnChecksums(database)
  // This one reads the other documents as format 1 left them.
  migrateProvenance(database)
  migrateMessages(database)
  migrateSelection(database)
  migrateProtectedInputs(database)
  migrateExplanation(database)
  database.exec('DELETE FROM cache')
  // Last, since it vouches for the documents as they then are.
  addRecordChecksums(database)
}
