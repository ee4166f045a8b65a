import type { modelRoutes } from '../../../src-shared/api/model.ts'
import type { Handlers } from '../context.ts'

export const modelHandlers: Handlers<typeof modelRoutes> = {}
