import type { recheckRoutes } from '../../../src-shared/api/recheck.ts'
import type { Handlers } from '../context.ts'

export const recheckHandlers: Handlers<typeof recheckRoutes> = {}
