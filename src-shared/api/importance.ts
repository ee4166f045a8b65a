import type { Routes } from './route.ts'

export const importanceRoutes = {} satisfies Routes
