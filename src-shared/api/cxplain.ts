import type { Routes } from './route.ts'

export const cxplainRoutes = {} satisfies Routes
