import type { FinalModelSummary, MarkedCells, MarkKind, ScoredFile } from '../api/final-model.ts'
import { learnerCatalog } from '../catalog/learners.ts'
import { countOf, formatCount, formatList, formatNumber, formatPercent } from '../format.ts'
import { testWords } from './final-test.ts'

export const lacksSealedRows =
  'An earlier version of Winnow fitted this model without the sealed rows. Run the exclusion again for one that has seen every row.'

function describeFit({ learner, columns, rows, hasEveryRow, test, testedRows }: FinalModelSummary): string {
  const model = `The final model (${learnerCatalog[learner].label.toLowerCase()}, ${countOf(columns.length, 'column')})`
  if (!hasEveryRow)
    return `${model} was fitted on the ${countOf(rows, 'working row')} alone, by an earlier version of Winnow.`
  return test === 'sealed'
    ? `${model} was scored on ${countOf(testedRows, 'sealed row')}, and then refitted on every row: ${formatCount(rows)} in all.`
    : `${model} is fitted on every row: ${formatCount(rows)} in all. Nested predictions stand in for a test.`
}

/** How the model was made, and what it gives. */
export function describeFinalModel(model: FinalModelSummary): string[] {
  const { decision, coverage, level, test, testedRows } = model
  const changed =
    decision && decision.tested !== decision.cutoff ? ` The test was opened at ${decision.tested}.` : ''
  return [
    describeFit(model),
    ...(decision
      ? [
          `It decides on "${decision.positive}" where the chance of that is above ${decision.cutoff}.${changed}`,
        ]
      : []),
    ...coverage.map(
      ({ target, share }) =>
        `Its ${formatPercent(level)} prediction intervals for ${target}, calibrated out of fold, covered ${formatPercent(share)} of the ${countOf(testedRows, testWords[test].row)}.`,
    ),
  ]
}

const markWords: Record<MarkKind, string> = {
  unreadable: 'unreadable',
  unknown: 'unknown category',
  outside: 'outside the training range',
  gap: 'a gap, which no training row had',
}

export const describeMark = (column: string, kind: MarkKind, text: string): string =>
  `${column}${text && ` "${text}"`}: ${markWords[kind]}`

export function describeMarks({ column, kind, count, rows, examples, known }: MarkedCells): string {
  const where = `${count === 1 ? 'row' : 'rows'} ${rows.join(', ')}${count > rows.length ? ', …' : ''}`
  const lead = `"${column}" has`
  const cells = `${countOf(count, 'row')} (${where})`
  const quoted = (texts: string[]) => formatList(texts.map((text) => `"${text}"`))
  const instead = `The model takes ${count === 1 ? 'it as a gap' : 'them as gaps'}.`
  return {
    unreadable: `${lead} an unreadable cell in ${cells}: ${quoted(examples)}. ${instead}`,
    unknown: `${lead} an unknown category in ${cells}: ${quoted(examples)}. ${instead}${known.length > 0 ? ` It knows ${quoted(known)}.` : ''}`,
    outside: `${lead} a value outside the training range, ${known.join(' to ')}, in ${cells}: ${quoted(examples)}.`,
    gap: `${lead} a gap in ${cells}, and no training row had one.`,
  }[kind]
}

export const describeScored = ({ rows, markedRows }: ScoredFile): string =>
  `${countOf(rows, 'row')} scored, ${markedRows > 0 ? formatCount(markedRows) : 'none'} with a marked cell.`

/** The file's own cells stay as they are, and the model's figures are rounded. */
export const previewCells = ({ rows, carried }: ScoredFile['preview']): string[][] =>
  rows.map((cells) =>
    cells.map((cell, at) =>
      typeof cell === 'number' && at >= carried ? formatNumber(cell) : String(cell ?? ''),
    ),
  )
