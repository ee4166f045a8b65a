import { spreadOf, targetCatalog, type Task } from '../../../src-shared/catalog/targets.ts'
import { countOf, formatList, formatPercent } from '../../../src-shared/format.ts'
import { materialShare } from '../../../src-shared/margin.ts'
import type { Reading } from '../../../src-shared/reading.ts'
import { facts, heading, list, section, type Part } from '../blocks.ts'
import type { ReportContents } from '../contents.ts'

const methods = (task: Task) => [
  `The value of a set of columns is the share of ${spreadOf(task)} that they explain (${targetCatalog[task].skillLabel}).`,
  'The Sobol total index of a column is the value lost when that column alone is removed. Two columns that repeat each other both have a total near 0, so columns are removed one at a time and the indices computed again.',
  'The Shapley effect is a column’s average gain over all sets of the other columns. The effects sum to the value of all the columns. “Exact” means that every set was visited; the values are still estimates.',
  'The measured loss of a step comes from fitting the learner again on the working rows, in other folds than those of the forecast.',
]

/** An earlier version's path was made by other rules, which its own sentences give. */
const pathMethods = (task: Task) => [
  'The curve comes from repeating the removal inside each fold, without its test rows. It scores the way of choosing at each size, so a step’s measured loss is not a difference of it.',
  `The best stop gives up at most 0.01 of ${spreadOf(task)} for each halving of the columns, and never more than a tenth of the gain over guessing. The lean stop is the smallest set that cannot be told from it. Where a tolerance is set, the stop is the smallest set whose loss has its upper bound under it.`,
  `The kept columns are said to predict “about as well” only where the whole interval of their loss lies under the tolerance or, with none, under ${formatPercent(materialShare)} of the gain over guessing.`,
]

const limits = [
  'Every figure depends on the learner. Another kind of model may need other columns.',
  'A column that predicts is not thereby a cause, and a removed column may matter in the world.',
  'The final test speaks for rows like these. It weakens each time it is opened and the choice then changed.',
  'Intervals are for one figure at a time. Among many columns, some will miss by chance. An estimate near 0 may be slightly negative.',
]

export const methodsSection = ({ selection, study }: ReportContents): Part => [
  section('Methods and limits'),
  list([...methods(study.task), ...(selection?.earlier ? [] : pathMethods(study.task))]),
  heading('Limits'),
  list(limits),
]

const delimiterNames: Record<string, string> = { '\t': 'tabs', ' ': 'spaces' }

const describeReading = ({
  encoding,
  delimiter,
  decimal,
  dateOrder,
  header,
  headerRows,
  skipRows,
  sheet,
  totals,
  asWritten,
  kinds,
}: Reading) =>
  [
    sheet && `the sheet “${sheet}”`,
    encoding && `the encoding ${encoding}`,
    delimiter && `${delimiterNames[delimiter] ?? `“${delimiter}”`} between cells`,
    decimal && `a decimal ${decimal === '.' ? 'point' : 'comma'}`,
    dateOrder && `the ${{ dmy: 'day', mdy: 'month', ymd: 'year' }[dateOrder]} first in dates`,
    skipRows && `${countOf(skipRows, 'line')} skipped`,
    header !== undefined && `${header ? 'column names' : 'data'} in the first row`,
    headerRows && `a header of ${countOf(headerRows, 'row')}`,
    totals &&
      { drop: 'totals dropped', last: 'only named totals at the end dropped', keep: 'totals kept' }[totals],
    asWritten && 'cells as written',
    ...(kinds ?? []).map(({ column, kind }) => `${column} as ${kind}`),
  ]
    .filter(Boolean)
    .join(', ')

export function reproductionSection({ source, version, settings, earlier }: ReportContents): Part {
  return [
    section('What reproduces this'),
    facts({
      Winnow: earlier.length > 0 ? `${version}; an earlier version for ${formatList(earlier)}` : version,
      File: source.name,
      'SHA-256': source.sha256,
      'Read with': describeReading(source.reading) || 'the defaults',
      ...Object.fromEntries(settings.filter(([, value]) => value !== 'none')),
    }),
  ]
}
