import type { Call } from '../../../src-shared/api/index.ts'
import { WinnowError } from '../../../src-shared/errors.ts'
import type { DesktopBridge } from '../../../src-shared/host.ts'
import { browserHost } from './browser.ts'
import { desktopHost } from './desktop.ts'

const bridge = (window as { winnow?: DesktopBridge }).winnow

export const host = bridge ? desktopHost(bridge) : browserHost()

export const call = (async (name: string, request: unknown) => {
  const reply = await host.send(name, request)
  if ('error' in reply) throw new WinnowError(reply.error.code, reply.error.message)
  return reply.result
}) as Call
