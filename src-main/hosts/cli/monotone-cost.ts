import type { Call } from '../../../src-shared/api/index.ts'
import type { ProjectState } from '../../../src-shared/api/project.ts'
import { describeDirections, describeMonotoneCost, isCostly } from '../../../src-shared/present/monotone.ts'
import { printNote } from './output.ts'

/** What the directions cost, as a field and as a paragraph. Both are empty where there are no directions. */
export async function monotoneCostOf(call: Call, { study }: ProjectState, { json }: { json?: boolean }) {
  const cost = await call('monotoneCost.compute', {})
  if (!cost || !study) return { fields: {}, paragraphs: [] }
  const text = `${describeDirections(cost.directions, study)}\n${describeMonotoneCost(cost)}`
  if (json && isCostly(cost)) printNote(text)
  return { fields: { monotone: cost }, paragraphs: [text] }
}
