import type { Database } from 'better-sqlite3'

/** Replaces the body of each document of a kind. `Body` is its shape in format 1, and no schema is applied. */
export function rewriteDocuments<Body>(
  database: Database,
  kind: string,
  change: (body: Body) => object,
): void {
  const query = database.prepare<[string], { id: number; body: string }>(
    'SELECT id, body FROM documents WHERE kind = ?',
  )
  const update = database.prepare('UPDATE documents SET body = ? WHERE id = ?')
  for (const { id, body } of query.all(kind)) update.run(JSON.stringify(change(JSON.parse(body) as Body)), id)
}

export function readDocument<Body>(database: Database, kind: string): Body | null {
  const body = database
    .prepare<[string], string>('SELECT body FROM documents WHERE kind = ?')
    .pluck()
    .get(kind)
  return body === undefined ? null : (JSON.parse(body) as Body)
}
