import { z } from 'zod'
import { interactionsSchema, rankingSchema } from '../../../src-shared/api/importance.ts'
import { defineDocument } from '../../store/document.ts'

export const rankingDocument = defineDocument(
  'importance.ranking',
  z.object({ basis: z.string(), result: rankingSchema }),
)

export const interactionsDocument = defineDocument(
  'importance.interactions',
  z.object({ basis: z.string(), result: interactionsSchema }),
)
