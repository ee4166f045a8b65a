import type { Routes } from './route.ts'

export const modelRoutes = {} satisfies Routes
