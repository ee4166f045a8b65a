import Database from 'better-sqlite3'
import { WinnowError, type ErrorCode } from '../../src-shared/errors.ts'
import { message, remedy, type Message } from '../../src-shared/message.ts'

const movedCode = 'SQLITE_READONLY_DBMOVED'

/** SQLite sees this by itself only until the first write. */
export const fileMoved = () => new Database.SqliteError('The file has moved.', movedCode)

const explanations: [prefix: string, code: ErrorCode, cause: Message][] = [
  [
    movedCode,
    'cannot-write',
    message`was deleted, moved or replaced while it was open, so this change is not saved. Put the file back, or close the project and open it where it is now[. If it is gone, save the work anew with ${remedy('copy-project')}]`,
  ],
  [
    'SQLITE_FULL',
    'cannot-write',
    'could not be saved because the disk is full. Free some space and try again',
  ],
  [
    'SQLITE_READONLY',
    'cannot-write',
    'cannot be changed because it or its folder is read-only. Work on a copy',
  ],
  [
    'SQLITE_CANTOPEN',
    'cannot-write',
    'cannot be opened for writing. Check that its folder exists and is not read-only',
  ],
  ['SQLITE_IOERR', 'cannot-write', 'could not be read or saved: the disk may be full or disconnected'],
  ['SQLITE_BUSY', 'unavailable', 'is open in another Winnow window or command. Close it there first'],
  ['SQLITE_NOTADB', 'bad-project', 'is not a Winnow project. To use a table, import it instead'],
  ['SQLITE_CORRUPT', 'bad-project', 'is damaged. Open a copy or a backup of it'],
]

/** Puts SQLite's failures in the analyst's words, and returns any other error as it is. */
export function explainStoreError(error: unknown, path: string | null): unknown {
  if (!(error instanceof Database.SqliteError)) return error
  const explanation = explanations.find(([prefix]) => error.code.startsWith(prefix))
  if (!explanation) return error
  const [, code, cause] = explanation
  return new WinnowError(code, message`${path ? `"${path}"` : 'The project'} ${cause}.`, { cause: error })
}
