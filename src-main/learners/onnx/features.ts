import type { Repair } from '../../../src-shared/repairs.ts'
import type { FeatureSpec } from '../../table/dataset.ts'
import { levelFinder } from '../../table/features.ts'
import { attribute, type GraphBuilder } from './graph.ts'
import { repairedNumbers, repairedText, textsNamedBy } from './repairs.ts'

const flagSpellings = ['0', '1', 'true', 'false', 'True', 'False', 'TRUE', 'FALSE', 'yes', 'no', 'Yes', 'No']

/** A level's index, as int64. A gap or an unknown level is one past the last. */
function levelCodes(graph: GraphBuilder, column: string, levels: string[], repairs: Repair[]): string {
  const levelOf = levelFinder(levels)
  function find(text: string): number {
    const repaired = repairedText(text, repairs)
    return repaired === null ? NaN : levelOf(repaired)
  }
  const known = [...levels, ...repairs.flatMap(textsNamedBy)]
  const spellings = [...known, ...known.map((level) => String(Number(level))), ...flagSpellings]
  const keys = [...new Set(spellings)].filter((text) => text !== '' && find(text) >= 0)
  return graph.add('LabelEncoder', [column], {
    keys_strings: attribute.strings(['', ...keys]),
    values_int64s: attribute.ints([levels.length, ...keys.map(find)]),
    default_int64: attribute.int(levels.length),
  })
}

/** ONNX has no calendar, so the parts of a date come from arithmetic, through which a NaN passes unchanged. */
function datePartOf(graph: GraphBuilder, column: string, part: NonNullable<FeatureSpec['datePart']>): string {
  const plus = (tensor: string, number: number) => graph.add('Add', [tensor, number])
  const times = (tensor: string, number: number) => graph.add('Mul', [tensor, number])
  const quotient = (tensor: string, by: number) => graph.add('Floor', [graph.add('Div', [tensor, by])])
  const remainder = (tensor: string, by: number) =>
    graph.add('Sub', [tensor, times(quotient(tensor, by), by)])
  const millisecondsPerDay = 86_400_000
  if (part === 'days') return graph.add('Div', [column, millisecondsPerDay])
  const day = quotient(column, millisecondsPerDay)
  // 1 January 1970 was a Thursday.
  if (part === 'weekday') return remainder(plus(day, 3), 7)
  // Years are counted from 1 March of year 0, so that a leap day comes last. Four centuries have 146097 days,
  // four years 1461, and five months from March 153.
  const dayOfCentury = quotient(remainder(plus(times(plus(day, 719_468), 4), 3), 146_097), 4)
  const dayOfYear = quotient(remainder(plus(times(dayOfCentury, 4), 3), 1461), 4)
  const monthsSinceMarch = quotient(plus(times(dayOfYear, 5), 2), 153)
  return plus(remainder(plus(monthsSinceMarch, 2), 12), 1)
}

/** The N × 1 tensor of a feature's values: doubles, or a category's codes. */
export function featureTensor(
  graph: GraphBuilder,
  { column, levels, datePart }: FeatureSpec,
  repairs: Repair[],
): string {
  const own = repairs.filter((repair) => repair.column === column)
  if (levels) return levelCodes(graph, column, levels, own)
  const values = repairedNumbers(graph, column, own, datePart !== null)
  return datePart ? datePartOf(graph, values, datePart) : values
}
