import type { StudySummary } from '../api/project.ts'
import { hasTime, type Setup } from '../setup.ts'

/** Which rows are sealed. It follows "The sealed rows are". */
export function describeSplit(setup: Setup, { group, groupsCopies, classes }: StudySummary): string {
  if (setup.testColumn !== null) return `those marked by ${setup.testColumn}`
  const apart = `with no ${group} on both sides`
  if (hasTime(setup)) {
    const by = `by ${setup.time ?? 'the order of the file'}`
    if (group === null) return `the latest ${by}`
    return setup.testOn === 'later-rows'
      ? `the latest ${by}, so the same ${group} can be on both sides`
      : `later ${by} than every working row, ${apart}`
  }
  if (group !== null) return `drawn at random, ${apart}`
  if (groupsCopies) return 'drawn at random, with the copies of a row on one side'
  return classes ? 'drawn at random within each class' : 'drawn at random'
}
