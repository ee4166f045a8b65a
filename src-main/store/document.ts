import type { z } from 'zod'

/** A kind of JSON record in a project. Its name and schema are part of the project format. */
export interface DocumentKind<Body> {
  name: string
  schema: z.ZodType<Body>
}

export const defineDocument = <Body>(name: string, schema: z.ZodType<Body>): DocumentKind<Body> => ({
  name,
  schema,
})
