import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import type { Server } from 'node:http'
import type { AddressInfo } from 'node:net'
import { serve } from '@hono/node-server'
import { serveStatic } from '@hono/node-server/serve-static'
import { Hono } from 'hono'
import { bodyLimit } from 'hono/body-limit'
import { streamText } from 'hono/streaming'
import { z } from 'zod'
import type { WorkbenchEvent } from '../../../src-shared/api/events.ts'
import type { Reply } from '../../../src-shared/api/index.ts'
import { messageOf, unavailable } from '../../../src-shared/errors.ts'
import type { EngineProcess } from '../engine-process.ts'
import { ownPagesOnly, tokenHoldersOnly } from './guard.ts'
import { createTransfers } from './transfers.ts'

export interface BrowserHost {
  /** Holds the token after `#`, which a browser neither sends nor logs. */
  url: string
  close(): void
}

/** Room for the largest chart as a picture. Tables and models travel as files, which are streamed. */
const mostMegabytes = 16

const notJson: Reply = { error: { code: 'bad-request', message: 'The request is not JSON.' } }
const tooLarge: Reply = {
  error: { code: 'too-large', message: `The request is larger than the limit of ${mostMegabytes} MB.` },
}

/** Events as lines of JSON. The newest page takes over, so that two never steer one project. */
function eventRoutes(engine: EngineProcess): Hono {
  let displace = () => {}
  return new Hono().get('/', (context) =>
    streamText(context, async (stream) => {
      const write = (event: WorkbenchEvent) => stream.writeln(JSON.stringify(event))
      const { promise: ended, resolve: end } = Promise.withResolvers<unknown>()
      displace()
      displace = () =>
        end(write({ kind: 'disconnected', reason: 'Winnow is now open in another tab or window.' }))
      stream.onAbort(() => end(null))
      engine.on('event', write)
      for (const job of engine.jobs.values()) void write({ kind: 'job', job })
      await ended
      engine.off('event', write)
    }),
  )
}

/** Serves the renderer and the API on loopback. */
export async function startBrowserHost(
  engine: EngineProcess,
  rendererFolder: string,
  port = 0,
): Promise<BrowserHost> {
  const token = randomBytes(24).toString('base64url')
  const transfers = createTransfers()
  const upload = z.object({ path: z.string().refine(transfers.holds) })

  const app = new Hono()
    .use(ownPagesOnly)
    .use('/api/*', tokenHoldersOnly(token))
    .route('/api/events', eventRoutes(engine))
    .route('/api/transfer', transfers.routes)
    .post(
      '/api/:route',
      bodyLimit({ maxSize: mostMegabytes * 1e6, onError: (context) => context.json(tooLarge, 413) }),
      async (context) => {
        const request: unknown = await context.req.json().catch(() => undefined)
        if (request === undefined) return context.json(notJson, 400)
        const route = context.req.param('route')
        // An upload ends with this host, and so would the work that was saved in it.
        const opensUpload = route === 'project.open' && upload.safeParse(request).success
        return context.json(await engine.send(opensUpload ? 'project.openCopy' : route, request))
      },
    )
    .get('*', serveStatic({ root: rendererFolder }))

  const server = serve({ fetch: app.fetch, hostname: '127.0.0.1', port }) as Server
  // A large table may take longer to upload through a tunnel than Node's default allows.
  server.requestTimeout = 0
  try {
    await once(server, 'listening')
  } catch (error) {
    transfers.remove()
    throw unavailable(`Port ${port} cannot be used (${messageOf(error)}). Choose another.`)
  }
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/#${token}`,
    close() {
      server.close()
      server.closeAllConnections()
      transfers.remove()
    },
  }
}
