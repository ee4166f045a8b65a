import type { systemRoutes } from '../../../src-shared/api/system.ts'
import type { Handlers } from '../context.ts'

export const systemHandlers: Handlers<typeof systemRoutes> = {}
