import { interactionsSchema, rankingSchema } from '../../../src-shared/api/importance.ts'
import { interactionsProvenance, rankingProvenance } from '../dependencies.ts'
import { defineResult } from '../provenance.ts'

export const savedRanking = defineResult('importance.ranking', rankingSchema, rankingProvenance)
export const savedInteractions = defineResult(
  'importance.interactions',
  interactionsSchema,
  interactionsProvenance,
)
