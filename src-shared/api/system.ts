import type { Routes } from './route.ts'

export const systemRoutes = {} satisfies Routes
