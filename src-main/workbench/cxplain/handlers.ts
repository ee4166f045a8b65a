import type { cxplainRoutes } from '../../../src-shared/api/cxplain.ts'
import type { Handlers } from '../context.ts'

export const cxplainHandlers: Handlers<typeof cxplainRoutes> = {}
