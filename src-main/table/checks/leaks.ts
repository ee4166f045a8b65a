import type { Finding } from '../../../src-shared/api/data.ts'
import { message, remedy } from '../../../src-shared/message.ts'
import { createRandom, shuffle } from '../../compute/random.ts'
import { indexOfLargest, range, sampleVariance } from '../../compute/statistics.ts'
import { cellValue, tally } from '../columns.ts'
import type { Target } from '../dataset.ts'
import { quoted, quotedList } from '../wording.ts'
import { ignoring, type Scanned, type Scene } from './scan.ts'

const fewestRows = 30
const mostRows = 1000

/** Shuffled, so that a file sorted by its target gives nothing away. Classes get equal room, so that a rare one counts. */
function placesToTry({ classes, values }: Target): number[] {
  const room = (classes ?? ['']).map(() => Math.ceil(mostRows / (classes?.length ?? 1)))
  const random = createRandom(0)
  const picked = shuffle(range(values.length), random).filter(
    (place) => room[classes ? values[place] : 0]-- > 0,
  )
  return shuffle(picked, random)
}

/** The share of a number's variance that the next row in the column's order foretells. */
function explainedByNeighbours(ordered: number[]): number {
  let squares = 0
  for (let at = 1; at < ordered.length; at++) squares += (ordered[at] - ordered[at - 1]) ** 2
  return 1 - squares / (ordered.length - 1) / (2 * sampleVariance(ordered))
}

/** The same for classes: how few changes of class there are along the order, against a shuffled order. */
function separatedByNeighbours(ordered: number[], keys: number[]): number {
  const counts = [...Map.groupBy(ordered, (label) => label).values()].map(({ length }) => length)
  let changes = 0
  let between = 0
  for (let at = 1; at < ordered.length; at++)
    if (ordered[at] !== ordered[at - 1]) {
      changes++
      if (keys[at] !== keys[at - 1]) between++
    }
  // Even a perfect column changes class where its own value changes.
  const levels = new Set(keys).size
  const unavoidable = Math.min(between, levels <= ordered.length / 10 ? levels - 1 : counts.length - 1)
  const byChance = ordered.length - counts.reduce((total, count) => total + count ** 2, 0) / ordered.length
  return byChance < 8 + unavoidable ? 0 : 1 - (changes - unavoidable) / (byChance - unavoidable)
}

/** A date such as 9999-12-31 that stands for none. */
function placeholderOf({ column, seen, values }: Scanned): number | null {
  const commonest = indexOfLargest(seen.counts)
  return column.kind === 'date' && seen.counts[commonest] > values.length / 10 ? seen.values[commonest] : null
}

/** Whether a column is filled, or else empty, only in rows with one outcome, and in most of those. */
function leaksByBeingFilled(feature: Scanned, outcomes: Float64Array): boolean {
  const placeholder = placeholderOf(feature)
  if (feature.seen.missing === 0 && placeholder === null) return false
  const isEmpty = (at: number) => Number.isNaN(feature.values[at]) || feature.values[at] === placeholder
  return [true, false].some((side) => {
    const own = outcomes.filter((_, at) => isEmpty(at) === side)
    const { values, counts } = tally(own)
    const commonest = indexOfLargest(counts)
    const everywhere = outcomes.filter((outcome) => outcome === values[commonest]).length
    const share = everywhere / outcomes.length
    // Where nearly every row has the outcome, so have those of many an honest column.
    const isPure = own.length - counts[commonest] <= 0.03 * (1 - share) * own.length
    return isPure && counts[commonest] >= Math.max(0.5, share) * everywhere && share ** own.length < 1e-9
  })
}

export function leakFindings({ features, rows, sample, setup, target }: Scene): Finding[] {
  if (!target || rows.length < fewestRows) return []
  const places = placesToTry(target)
  const outcomes = Float64Array.from(sample, (place) => (target.extras?.event ?? target.values)[place])
  const leaks = features
    .filter((feature) => {
      const { column } = feature
      if (leaksByBeingFilled(feature, outcomes)) return true
      // Any smooth series is foretold by its dates.
      if (column.kind === 'date') return false
      const values = places.map((place) => cellValue(column, rows[place]))
      const keys = values.map((value) => (Number.isNaN(value) ? Number.MAX_VALUE : value))
      const order = range(places.length).sort((a, b) => keys[a] - keys[b])
      const ordered = order.map((at) => target.values[places[at]])
      const sortedKeys = order.map((at) => keys[at])
      return target.classes
        ? separatedByNeighbours(ordered, sortedKeys) >= 0.96
        : explainedByNeighbours(ordered) >= 0.99
    })
    .map(({ column }) => column.name)
  return (leaks.length > 3 ? [leaks] : leaks.map((name) => [name])).map((columns) => ({
    kind: 'leak',
    columns,
    text: message`${quotedList(columns)} ${columns.length === 1 ? 'is a likely leak: it' : 'are likely leaks: each'} alone gives ${quoted(target.name)} away. If it is not known before the outcome, leave it out[ with ${remedy('ignore-column')}].`,
    remedies: [ignoring(columns, 'them', setup)],
  }))
}
