import type { Finding } from '../../../src-shared/api/data.ts'
import { countOf, formatCount } from '../../../src-shared/format.ts'
import { message, remedy } from '../../../src-shared/message.ts'
import { hasTime } from '../../../src-shared/setup.ts'
import { indexOfLargest, largestFirst, sum } from '../../compute/statistics.ts'
import { without } from '../../compute/without.ts'
import { columnNamed, tally, valuesAt } from '../columns.ts'
import type { Table } from '../table.ts'
import { fewestTellingRows, isUnevenlyWeighted } from '../weights.ts'
import { listed, quoted } from '../wording.ts'
import type { Scanned, Scene } from './scan.ts'

const fewestInAClass = 10

export function fewRowsFindings({ rows, features }: Scene): Finding[] {
  if (rows.length >= Math.max(fewestTellingRows, 2 * features.length)) return []
  const text = `${countOf(rows.length, 'row')} are too few to judge ${countOf(features.length, 'column')} well: expect wide intervals, and another choice from another sample.`
  return [{ kind: 'few-rows', columns: [], text, remedies: [] }]
}

export function rareClassFindings({ target, setup }: Scene): Finding[] {
  // A rare grade borrows from its neighbours, so it is no trouble.
  if (!target?.classes || target.task === 'ordinal') return []
  const { name: column, classes } = target
  const { counts } = tally(target.values)
  const rare = classes.filter((_, code) => counts[code] < fewestInAClass)
  if (rare.length === 0) return []
  const commonest = classes[indexOfLargest(counts)]
  const into = ['other', 'rest', 'remaining'].find((name) => !classes.includes(name)) ?? rare[0]
  const merge = (label: string, merged: string[]) => ({
    label,
    patch: {
      positiveClass: merged.length === classes.length - 1 ? into : null,
      repairs: [...setup.repairs, { kind: 'merge-classes' as const, column, classes: merged, into }],
    },
  })
  const rest = without(classes, [commonest])
  const remedies = []
  if (rare.length > 1 && rare.length < classes.length) remedies.push(merge('Merge the rare classes', rare))
  if (classes.length > 2) remedies.push(merge(`Predict ${commonest} against the rest`, rest))
  const sizes = rare.map(
    (name) => `class ${quoted(name)} has ${countOf(counts[classes.indexOf(name)], 'row')}`,
  )
  const merging = classes.length > 2 ? message`[ (${remedy('merge-classes')} joins classes)]` : ''
  const text = message`In ${quoted(column)}, ${listed(sizes, 8)}: too few to learn or to test${merging}.`
  return [{ kind: 'rare-class', columns: [], text, remedies }]
}

export function unevenWeightFindings({ rows, setup }: Scene, table: Table): Finding[] {
  if (setup.weight === null) return []
  const data = { rows: rows.length, weights: valuesAt(columnNamed(table, setup.weight), rows) }
  if (!isUnevenlyWeighted(data)) return []
  // The effective number differs between the working and the tested rows, so each result states its own.
  let left = sum(data.weights) / 2
  const heavy = 1 + largestFirst(data.weights).findIndex((row) => (left -= data.weights[row]) <= 0)
  const text = `The weights in ${quoted(setup.weight)} are very uneven: ${formatCount(heavy)} of the ${countOf(rows.length, 'row')} ${heavy === 1 ? 'holds' : 'hold'} half of the weight. Intervals and verdicts allow for that.`
  const remedies = [
    { label: 'Weigh rows equally', patch: { weight: null, ignore: [...setup.ignore, setup.weight] } },
  ]
  return [{ kind: 'uneven-weights', columns: [setup.weight], text, remedies }]
}

export function timeOrderFindings({ features, setup }: Scene): Finding[] {
  function isOrdered({ values }: Scanned): boolean {
    const dates = values.filter((value) => !Number.isNaN(value))
    return [1, -1].some((sign) => dates.every((date, at) => at === 0 || sign * (date - dates[at - 1]) >= 0))
  }
  const found = features.find(
    (feature) => feature.column.kind === 'date' && feature.seen.values.length > 4 && isOrdered(feature),
  )
  if (hasTime(setup) || !found) return []
  const { name } = found.column
  return [
    {
      kind: 'time-order',
      columns: [name],
      text: message`The rows are in order of ${quoted(name)}. To predict later rows from earlier ones, make it the time[ (${remedy('order-by-time', { column: name })})]; shuffled folds let a model see the future.`,
      remedies: [
        { label: `Use ${name} as the time`, patch: { time: name, keep: without(setup.keep, [name]) } },
      ],
    },
  ]
}
