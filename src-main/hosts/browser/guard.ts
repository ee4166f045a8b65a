import { timingSafeEqual } from 'node:crypto'
import type { MiddlewareHandler } from 'hono'
import { contentSecurityPolicy } from '../content-security.ts'

// Any port, since an SSH tunnel may listen on another one. A foreign name is what DNS rebinding needs.
const loopbackHost = /^(127\.0\.0\.1|localhost)(:\d+)?$/

export const ownPagesOnly: MiddlewareHandler = async (context, next) => {
  const host = context.req.header('host') ?? ''
  const origin = context.req.header('origin')
  if (!loopbackHost.test(host)) return context.text('Winnow answers only as 127.0.0.1 or localhost.', 403)
  if (origin !== undefined && origin !== `http://${host}`)
    return context.text('Winnow answers only its own page.', 403)
  context.header('Content-Security-Policy', contentSecurityPolicy)
  context.header('X-Content-Type-Options', 'nosniff')
  context.header('Referrer-Policy', 'same-origin')
  context.header('Cache-Control', 'no-store')
  await next()
}

/** Not a cookie, which the browser would also send to every other port of this machine. */
export const tokenHoldersOnly =
  (token: string): MiddlewareHandler =>
  async (context, next) => {
    const expected = Buffer.from(`Bearer ${token}`)
    const given = Buffer.from(context.req.header('authorization') ?? '')
    if (given.length !== expected.length || !timingSafeEqual(given, expected)) {
      return context.text('Open the whole address that Winnow printed when it started.', 401)
    }
    await next()
  }
