import type { Routes } from './route.ts'

export const dataRoutes = {} satisfies Routes
