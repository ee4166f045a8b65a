import type { importanceRoutes } from '../../../src-shared/api/importance.ts'
import type { Handlers } from '../context.ts'

export const importanceHandlers: Handlers<typeof importanceRoutes> = {}
