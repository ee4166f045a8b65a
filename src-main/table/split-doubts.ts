// What the final test does otherwise than the analyst would suppose.
import type { Finding } from '../../src-shared/api/data.ts'
import { countOf, formatCount, formatPercent } from '../../src-shared/format.ts'
import { message, remedy, type Message } from '../../src-shared/message.ts'
import type { DataSetup } from '../../src-shared/setup.ts'
import { highest } from '../compute/statistics.ts'
import { valuesAt } from '../compute/values-at.ts'
import type { BuiltDataset } from './build-dataset.ts'
import { columnNamed } from './columns.ts'
import type { Fold } from './splits.ts'
import { groupCodes } from './study-rows.ts'
import { namedRows, quoted } from './wording.ts'

const doubt = (text: Message, ...remedies: Finding['remedies']): Finding[] => [
  { kind: 'split', columns: [], text, remedies },
]

/** The sealed rows that share their code with a working row. */
function straddling(codes: Int32Array, { train, test }: Fold): Int32Array {
  const working = new Set(train.map((row) => codes[row]))
  return test.filter((row) => working.has(codes[row]))
}

function splitGroups(
  { table, dataset, repeats: { entity } }: BuiltDataset,
  split: Fold,
  mark: string,
): Finding[] {
  if (entity === null) return []
  const codes = groupCodes(columnNamed(table, entity), dataset.tableRows, [])
  const { size } = new Set(straddling(codes, split).map((row) => codes[row]))
  if (size === 0) return []
  return doubt(
    `${quoted(mark)} splits ${formatCount(size)} of the ${formatCount(new Set(codes).size)} values of ${quoted(entity)}: they have both working and sealed rows, so the sealed score may not hold for new ones.`,
  )
}

function splitCopies({ repeats: { copies } }: BuiltDataset, split: Fold): Finding[] {
  const { length } = copies ? straddling(copies.codes, split) : []
  if (length === 0) return []
  return doubt(
    `${formatCount(length)} of the ${countOf(split.test.length, 'sealed row')} ${length === 1 ? 'is a copy of a working row' : 'are copies of working rows'}, which flatters the sealed score.`,
  )
}

function splitTimes({ dataset: { times } }: BuiltDataset, { train, test }: Fold, mark: string): Finding[] {
  if (!times) return []
  const latest = highest(valuesAt(times, train))
  const { length } = test.filter((row) => times[row] < latest)
  if (length === 0) return []
  return doubt(
    `${formatCount(length)} of the ${countOf(test.length, 'row')} that ${quoted(mark)} seals ${length === 1 ? 'is' : 'are'} earlier than a working row, so the sealed score is not that of a forecast.`,
  )
}

function unusedRows({ dataset, repeats: { group } }: BuiltDataset, { train, test }: Fold): Finding[] {
  const unused = dataset.rows - train.length - test.length
  if (unused === 0) return []
  return doubt(
    message`${formatCount(unused)} of the ${countOf(dataset.rows, 'row')} (${formatPercent(unused / dataset.rows)}) neither choose nor test, so that the ${countOf(test.length, 'sealed row')} are both later and of a new ${quoted(group ?? '')}.[ ${remedy('test-on', { value: 'later-rows' })} uses every row.]`,
    { label: 'Test on later rows', patch: { testOn: 'later-rows' } },
  )
}

/** Of the share that was asked for. */
const notableMiss = 0.25

function otherShare(
  { dataset: { times, groups, testOn } }: BuiltDataset,
  { train, test }: Fold,
  asked: number,
): Finding[] {
  const used = train.length + test.length
  if (!(times ?? groups) || Math.abs(test.length - asked * used) <= Math.max(2, notableMiss * asked * used))
    return []
  const areGroupsWhole = !times || (groups && testOn !== 'later-rows')
  return doubt(
    `The test has ${countOf(test.length, 'row')}, which is ${formatPercent(test.length / used)} and not the ${formatPercent(asked)} asked for, because rows ${areGroupsWhole ? 'of one group' : 'with the same time'} stay together.`,
  )
}

/** With no sealed rows, every row is tested in its turn. */
function wildTested({ dataset, recorded }: BuiltDataset, { train, test }: Fold): Finding[] {
  return (recorded.parts ?? [recorded]).flatMap(({ name, values }, part) => {
    const limited = (dataset.target.parts?.[part] ?? dataset.target).values
    const wild = (test.length > 0 ? test : train).filter((row) => values[row] !== limited[row])
    if (wild.length === 0) return []
    return doubt(
      `The final test scores ${namedRows(wild.map((row) => dataset.tableRows[row]))} with the far value of ${quoted(name)} as it stands. That decides the test's scores and losses, which then say little of the columns. If the value is an error, mark it as missing.`,
    )
  })
}

export function splitFindings(
  built: BuiltDataset,
  split: Fold,
  { testColumn, testShare }: DataSetup,
): Finding[] {
  if (split.test.length === 0) return wildTested(built, split)
  const own =
    testColumn === null
      ? [unusedRows(built, split), otherShare(built, split, testShare)]
      : [splitGroups(built, split, testColumn), splitTimes(built, split, testColumn)]
  return [...own.flat(), ...splitCopies(built, split), ...wildTested(built, split)]
}
