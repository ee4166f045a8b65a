// The model was fitted to repaired cells, and will be given a file as it was saved.
import type { Repair } from '../../../src-shared/repairs.ts'
import { levelFinder } from '../../table/features.ts'
import { readDate } from '../../table/read/dates.ts'
import { readNumber } from '../../table/read/numbers.ts'
import type { GraphBuilder } from './graph.ts'

/** A test for each way in which a repair makes a number or a date a gap. */
function gapTests(graph: GraphBuilder, column: string, repair: Repair, isDate: boolean): string[] {
  if (repair.kind === 'missing-codes')
    return repair.codes
      .map((code) => (isDate ? (readDate(code.trim())?.dmy ?? NaN) : readNumber(code, '.')))
      .map((value) => graph.add('Equal', [column, value]))
  if (repair.kind !== 'valid-range') return []
  return [
    ...(repair.min === null ? [] : [graph.add('Less', [column, repair.min])]),
    ...(repair.max === null ? [] : [graph.add('Greater', [column, repair.max])]),
  ]
}

/** The column's tensor, with NaN where its repairs leave a gap. */
export const repairedNumbers = (graph: GraphBuilder, column: string, repairs: Repair[], isDate: boolean) =>
  repairs
    .flatMap((repair) => gapTests(graph, column, repair, isDate))
    .reduce((values, isGap) => graph.add('Where', [isGap, NaN, values]), column)

/** The categories that a repair changes. */
export const textsNamedBy = (repair: Repair): string[] =>
  (repair.kind === 'merge-classes'
    ? repair.classes
    : repair.kind === 'missing-codes'
      ? repair.codes
      : []
  ).map((text) => text.trim())

/** What a category's repairs turn a text into; null is a gap. */
export const repairedText = (text: string, repairs: Repair[]): string | null =>
  repairs.reduce<string | null>((now, repair) => {
    if (now === null || Number.isNaN(levelFinder(textsNamedBy(repair))(now))) return now
    return repair.kind === 'merge-classes' ? repair.into : null
  }, text)
