import { millisecondsPerDay } from '../../../src-shared/days.ts'
import type { FeatureSpec } from '../../table/dataset.ts'
import type { RawFeature } from '../raw-cells.ts'
import { attribute, type GraphBuilder } from './graph.ts'

const comparisons = { '=': 'Equal', '<': 'Less', '>': 'Greater' }

/** ONNX has no calendar, so the parts of a date come from arithmetic, through which a NaN passes unchanged. */
function datePartOf(graph: GraphBuilder, column: string, part: NonNullable<FeatureSpec['datePart']>): string {
  const plus = (tensor: string, number: number) => graph.add('Add', [tensor, number])
  const times = (tensor: string, number: number) => graph.add('Mul', [tensor, number])
  const quotient = (tensor: string, by: number) => graph.add('Floor', [graph.add('Div', [tensor, by])])
  const remainder = (tensor: string, by: number) =>
    graph.add('Sub', [tensor, times(quotient(tensor, by), by)])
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

/** The N × 1 tensor of a feature's values: doubles, or a level's index as int64, where a gap is one past the last. */
export function featureTensor(graph: GraphBuilder, feature: RawFeature): string {
  const { input } = feature
  if ('codes' in feature)
    return graph.add('LabelEncoder', [input], {
      keys_strings: attribute.strings(['', ...feature.codes.keys()]),
      values_int64s: attribute.ints([feature.levelCount, ...feature.codes.values()]),
      default_int64: attribute.int(feature.levelCount),
    })
  const repaired = feature.gapTests
    .map(({ comparison, value }) => graph.add(comparisons[comparison], [input, value]))
    .reduce((values, isGap) => graph.add('Where', [isGap, NaN, values]), input)
  return feature.datePart ? datePartOf(graph, repaired, feature.datePart) : repaired
}
