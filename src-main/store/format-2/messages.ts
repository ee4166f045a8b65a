// Format 1 kept notes as English that named flags. This finds the clauses that did, and names their remedies.
import type { Database } from 'better-sqlite3'
import { remedy, type Message, type Remedy } from '../../../src-shared/message.ts'
import { rewriteDocuments } from './documents.ts'

const remedies: Record<string, Remedy['remedy']> = {
  sheet: 'choose-sheet',
  'skip-rows': 'skip-lines',
  header: 'first-row-is-names',
  decimal: 'choose-decimal-mark',
  kind: 'set-kind',
  'missing-text': 'fill-missing-text',
  missing: 'mark-missing',
  merge: 'merge-classes',
  task: 'set-task',
  positive: 'choose-positive-class',
  include: 'include-column',
  shapley: 'set-shapley',
  'refit-each': 'refit-each',
  command: 'wrap-command',
}
const flag = new RegExp(
  `(--(?:${Object.keys(remedies).join('|')})(?: ".*?=[^="]*"| None| sampled| auto| classification| regression)?)`,
)
/** An aside, a last sentence or the end of one. */
const clause =
  /( \(--(?:"[^"]*"|[^()"])*\)| If [\w ,]+ use --.*\.$|(?:, or|:) (?:use|leave|give|read)[a-z ]* --.*(?=\.$)| with --merge)/

function remedyOf(written: string): Remedy {
  const [, name, column, paired, word] = /^--(\S+)(?: "(.*)=(.*)"| (.*))?$/.exec(written) as string[]
  return remedy(remedies[name], { column, value: paired ?? word })
}

export function messageOfNote(note: string): Message {
  // Splitting by a pattern with one group leaves what it matched at the odd places.
  const partsOf = (text: string) => text.split(flag).map((part, at) => (at % 2 ? remedyOf(part) : part))
  const clauses = note.split(clause).map((text, at) => (at % 2 ? partsOf(text) : [text]))
  return clauses.length === 1 ? note : { clauses }
}

type Noted = { notes: string[] }
const renoted = (body: Noted) => ({ ...body, notes: body.notes.map(messageOfNote) })

export function migrateMessages(database: Database): void {
  rewriteDocuments(database, 'source', renoted)
  rewriteDocuments<Noted & { binding: Noted }>(database, 'wrapped-model', (body) => ({
    ...renoted(body),
    binding: renoted(body.binding),
  }))
  for (const kind of ['recheck', 'importance.ranking'])
    rewriteDocuments<{ result: Noted }>(database, kind, (body) => ({ ...body, result: renoted(body.result) }))
}
