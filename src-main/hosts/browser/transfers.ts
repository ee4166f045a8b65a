import { randomUUID } from 'node:crypto'
import { createWriteStream, existsSync, mkdirSync, mkdtempSync, openAsBlob, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, resolve, sep } from 'node:path'
import { Writable } from 'node:stream'
import { Hono } from 'hono'
import { HTTPException } from 'hono/http-exception'

/** A browser gives no paths, so files come and go through a private folder that lasts as long as the host. */
export function createTransfers(): { routes: Hono; holds(path: string): boolean; remove(): void } {
  const root = mkdtempSync(join(tmpdir(), 'winnow-'))

  const holds = (path: string) => resolve(path).startsWith(root + sep)

  function inside(path = ''): string {
    const full = resolve(root, path)
    if (!holds(full)) throw new HTTPException(403, { message: 'That is not a transferred file.' })
    return full
  }

  const routes = new Hono()
    .post('/folder', (context) => {
      const folder = inside(randomUUID())
      mkdirSync(folder)
      return context.json(folder)
    })
    .put('/file', async (context) => {
      const path = inside(context.req.query('path'))
      mkdirSync(dirname(path), { recursive: true })
      await (context.req.raw.body ?? new Blob().stream()).pipeTo(Writable.toWeb(createWriteStream(path)))
      return context.json(path)
    })
    .get('/file', async (context) => {
      const path = inside(context.req.query('path'))
      return existsSync(path) ? context.body((await openAsBlob(path)).stream()) : context.notFound()
    })

  return { routes, holds, remove: () => rmSync(root, { recursive: true, force: true }) }
}
