import Database from 'better-sqlite3'
import { checksumOf } from '../../src-main/store/checksum.ts'

/** Changes the documents of a project in the current format, as another version of Winnow might have saved them. */
export function editProject(path, statement) {
  new Database(path)
    .function('checksum_of', { varargs: true }, checksumOf)
    .exec(`${statement}; UPDATE documents SET checksum = checksum_of(kind, key, body)`)
    .close()
}
