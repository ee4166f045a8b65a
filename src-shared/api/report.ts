import type { Routes } from './route.ts'

export const reportRoutes = {} satisfies Routes
