import type { Routes } from './route.ts'

export const selectionRoutes = {} satisfies Routes
