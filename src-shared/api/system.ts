import { z } from 'zod'
import { backendSchema } from '../setup.ts'
import { nothing, type Routes } from './route.ts'

export const backendStatusSchema = z.object({
  name: backendSchema.exclude(['auto']),
  available: z.boolean(),
  device: z.string().nullable(),
  /** False for a backend that works but runs on the CPU. `auto` never picks such a one. */
  gpu: z.boolean(),
  /** Why it is unavailable. */
  reason: z.string().nullable(),
  /** How to get it, or to get it onto a GPU. */
  advice: z.string().nullable(),
})
export type BackendStatus = z.infer<typeof backendStatusSchema>

export const systemRoutes = {
  /** Takes a few seconds, since it opens each backend. */
  'system.describe': {
    request: nothing,
    result: z.object({
      versions: z.array(z.object({ name: z.string(), version: z.string() })),
      platform: z.string(),
      threads: z.int(),
      backends: z.array(backendStatusSchema),
    }),
  },
} satisfies Routes
