import type { Decision, Nested, Selection, TestKind } from '../api/selection.ts'
import { metricLabel } from '../catalog/metrics.ts'
import { activeBranch, sameColumns } from '../choice.ts'
import { countOf, formatList, formatPercent, formatSetting, formatTimes } from '../format.ts'
import type { Task } from '../setup.ts'

/** How each kind of final test is spoken of. `title` heads a part, and `name` stands in a sentence. */
export const testWords: Record<TestKind, Record<'title' | 'name' | 'row' | 'open', string>> = {
  sealed: { title: 'Sealed test', name: 'the sealed test', row: 'sealed row', open: 'Open the sealed test' },
  nested: {
    title: 'Nested validation',
    name: 'nested validation',
    row: 'tested row',
    open: 'Run nested validation',
  },
}

export const describeFolds = (folds: Nested['folds']): string =>
  `The whole selection was repeated in ${countOf(folds.length, 'outer fold')}, which kept ${formatList(folds.map(({ kept }) => String(kept.length)))} columns. The scores judge the procedure, not one set of columns.`

/** Whether nested validation beside a sealed test has a part in the conclusion. */
export function describeWeighing({ holdout }: Selection): string {
  if (holdout?.test !== 'sealed') return ''
  return holdout.pooled
    ? 'The conclusion pools this loss with that on the sealed rows.'
    : 'The conclusion leaves this out, because the final choice was not made by this same procedure.'
}

export const testOf = ({ sealedRows }: { sealedRows: number }): TestKind =>
  sealedRows > 0 ? 'sealed' : 'nested'

/** For a project whose test has been seen, though not for the present choice. */
export const describeOpenings = (timesOpened: number): string =>
  `The test has been opened ${formatTimes(timesOpened)} already. A choice made after seeing it makes its score optimistic, and the report will say so.`

export const describeRule = ({ metric, tolerance }: Decision, task: Task): string =>
  `The verdict is by ${metricLabel(metric, task)}, with ${tolerance === null ? 'no tolerance' : `a tolerance of ${formatSetting(tolerance)}`}.`

/** Each part of the rule that judges a test, where it differs from that at the opening. */
export function describeRuleChanges(atOpening: Decision, now: Decision, task: Task): string[] {
  const [before, after] = [atOpening, now].map(({ metric, tolerance, cutoff, level }) =>
    Object.entries({
      metric: metricLabel(metric, task),
      tolerance: tolerance === null ? 'none' : formatSetting(tolerance),
      'cut-off': formatSetting(cutoff),
      'interval level': formatPercent(level),
    }),
  )
  return before.flatMap(([name, was], at) =>
    was === after[at][1] ? [] : `the ${name} from ${was} to ${after[at][1]}`,
  )
}

export const describeRevision = (changes: string[], conclusion: string): string | null =>
  changes.length === 0
    ? null
    : `That verdict is by the rule that was recorded with the test. With its scores in view, you have changed ${formatList(changes)}. By the later rule: ${conclusion}`

/** Which set is reported and exported, once the path has left the one that was tested. */
export function describeMovedPath(selection: Selection): string | null {
  const { holdout } = selection
  const { kept, name } = activeBranch(selection)
  if (!holdout || sameColumns(holdout.kept, kept)) return null
  return `The report and the exports are of the ${countOf(holdout.kept.length, 'column')} that you finished with: ${formatList(holdout.kept, 8)}. The path “${name}” now stands at another set, of ${formatList(kept, 8)}.`
}
