import { readFile } from 'node:fs/promises'
import { extname, join } from 'node:path'
import { protocol, session } from 'electron'
import { contentSecurityPolicy } from '../content-security.ts'

const scheme = 'winnow'
export const pageRoot = `${scheme}://app/`

const contentTypes: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.woff2': 'font/woff2',
}

/** Must run before the app is ready. A page from file:// could read any other file. */
export function registerPageScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme, privileges: { standard: true, secure: true, codeCache: true } },
  ])
}

/** Serves the built renderer, and shuts the page off from the network and from devices. */
export function servePages(rendererFolder: string): void {
  protocol.handle(scheme, async ({ url }) => {
    // URL has resolved every "..", and the path is not decoded, so it cannot leave the folder.
    const file = join(rendererFolder, new URL(url).pathname)
    const type = contentTypes[extname(file)]
    const bytes = type ? await readFile(file).catch(() => null) : null
    if (!bytes) return new Response(null, { status: 404 })
    return new Response(bytes, {
      headers: { 'Content-Type': type, 'Content-Security-Policy': contentSecurityPolicy },
    })
  })

  const { defaultSession } = session
  const network = ['http://*/*', 'https://*/*', 'ws://*/*', 'wss://*/*']
  defaultSession.webRequest.onBeforeRequest({ urls: network }, (_details, answer) => answer({ cancel: true }))
  const isAllowed = (permission: string) => permission === 'clipboard-sanitized-write'
  defaultSession.setPermissionRequestHandler((_page, permission, answer) => answer(isAllowed(permission)))
  defaultSession.setPermissionCheckHandler((_page, permission) => isAllowed(permission))
  // The spell checker would download its dictionaries.
  defaultSession.setSpellCheckerEnabled(false)
  defaultSession.setSpellCheckerLanguages([])
}
