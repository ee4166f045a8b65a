import type { Call } from '../../../src-shared/api/index.ts'
import { fromErrorReport, WinnowError } from '../../../src-shared/errors.ts'
import type { DesktopBridge } from '../../../src-shared/host.ts'
import { withControls } from '../remedy-controls.ts'
import { browserHost } from './browser.ts'
import { desktopHost } from './desktop.ts'

const bridge = (window as { winnow?: DesktopBridge }).winnow

export const host = bridge ? desktopHost(bridge) : browserHost()

export const call = (async (name: string, request: unknown) => {
  const reply = await host.send(name, request)
  if (!('error' in reply)) return reply.result
  const { code, full } = fromErrorReport(reply.error)
  throw new WinnowError(code, withControls(full))
}) as Call
