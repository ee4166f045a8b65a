import type { reportRoutes } from '../../../src-shared/api/report.ts'
import type { Handlers } from '../context.ts'

export const reportHandlers: Handlers<typeof reportRoutes> = {}
