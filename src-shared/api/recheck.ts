import type { Routes } from './route.ts'

export const recheckRoutes = {} satisfies Routes
