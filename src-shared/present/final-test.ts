import type { Nested, Selection, TestKind } from '../api/selection.ts'
import { countOf, formatList } from '../format.ts'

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
