import { z } from 'zod'

const column = z.string()

/** A correction applied on top of the imported table, which itself is never changed. */
export const repairSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('missing-codes'), column, codes: z.array(z.string()).min(1) }),
  z.object({
    kind: z.literal('valid-range'),
    column,
    min: z.number().nullable(),
    max: z.number().nullable(),
  }),
  z.object({
    kind: z.literal('row-filter'),
    column,
    comparison: z.enum(['=', '!=', '<', '<=', '>', '>=']),
    value: z.string(),
  }),
  z.object({
    kind: z.literal('merge-classes'),
    column,
    classes: z.array(z.string()).min(1),
    into: z.string(),
  }),
])
export type Repair = z.infer<typeof repairSchema>

/** A sentence for the log and the report. */
export function describeRepair(repair: Repair): string {
  const column = `"${repair.column}"`
  switch (repair.kind) {
    case 'missing-codes':
      return `In ${column}, ${repair.codes.join(' or ')} counts as missing.`
    case 'valid-range': {
      const beyond = [
        repair.min !== null && `below ${repair.min}`,
        repair.max !== null && `above ${repair.max}`,
      ]
      return `In ${column}, values ${beyond.filter(Boolean).join(' or ') || 'beyond no bound'} count as missing.`
    }
    case 'row-filter':
      return `Only rows where ${column} ${repair.comparison} ${repair.value} are used.`
    case 'merge-classes':
      return `In ${column}, the classes ${repair.classes.join(', ')} are merged into "${repair.into}".`
  }
}
