import type { selectionRoutes } from '../../../src-shared/api/selection.ts'
import type { Handlers } from '../context.ts'

export const selectionHandlers: Handlers<typeof selectionRoutes> = {}
