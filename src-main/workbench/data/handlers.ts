import type { dataRoutes } from '../../../src-shared/api/data.ts'
import type { Handlers } from '../context.ts'

export const dataHandlers: Handlers<typeof dataRoutes> = {}
