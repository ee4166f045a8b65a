import { z } from 'zod'

export interface Route {
  request: z.ZodType
  result: z.ZodType
  /** The title in the job list. A route that has one reports progress and can be cancelled. */
  job?: string
}

export type Routes = Record<string, Route>

/** The request of a route that takes none. */
export const nothing = z.strictObject({})
