import type { Finding } from '../../../src-shared/api/data.ts'
import { distinctCodes } from '../bands.ts'
import { cellText, cellValue, hasLevels } from '../columns.ts'
import type { Column } from '../table.ts'
import { quoted, quotedList } from '../wording.ts'
import { mix } from '../row-keys.ts'
import { ignoring, type Scanned, type Scene } from './scan.ts'

const fewestRowsForALikeness = 10
const mostCodes = 12

/** Only where values repeat does a one-to-one match mean anything: any two measurements match one to one. */
const isDiscrete = ({ column, seen, values }: Scanned) =>
  hasLevels(column) || seen.values.length <= Math.min(1000, values.length / 4)

/** Equal for columns that are recodings of each other, or that rise and fall together. */
function signatureOf(scanned: Scanned): number {
  const { values } = scanned
  if (isDiscrete(scanned)) return distinctCodes(values).codes.reduce(mix, 0)
  let hash = 0
  let direction = 0
  for (let at = 1; at < Math.min(values.length, 200); at++) {
    const step = Math.sign(values[at] - values[at - 1])
    direction ||= step
    hash = mix(hash, step * direction)
  }
  return hash
}

function isRecoding(first: Column, second: Column, rows: Int32Array): boolean {
  const [forward, backward] = [new Map<number, number>(), new Map<number, number>()]
  return rows.every((row) => {
    const [from, to] = [cellValue(first, row), cellValue(second, row)]
    if (forward.has(from) || backward.has(to)) return Object.is(forward.get(from), to)
    return forward.set(from, to) && backward.set(to, from)
  })
}

/** Of two columns that match one to one: whether the second only rises, or only falls, as the first rises. */
function keepOneOrder(first: Scanned, second: Scanned): boolean {
  const partners = Array.from(first.seen.values, (value) => second.values[first.values.indexOf(value)])
  return new Set(partners.slice(1).map((value, place) => value > partners[place])).size === 1
}

/** The same measurement, perhaps in other units. */
function isRescaling(first: Scanned, second: Scanned, rows: Int32Array): boolean {
  const [low, high] = [0, -1].map((end) => first.values.indexOf(first.seen.values.at(end) ?? NaN))
  const rise = second.values[high] - second.values[low]
  const slope = rise / (first.values[high] - first.values[low])
  return rows.every((row) => {
    const [from, to] = [cellValue(first.column, row), cellValue(second.column, row)]
    if (Number.isNaN(from)) return Number.isNaN(to)
    return Math.abs(second.values[low] + slope * (from - first.values[low]) - to) <= 1e-6 * Math.abs(rise)
  })
}

function isCopy(first: Scanned, second: Scanned, rows: Int32Array): boolean {
  // A handful of rows match in these looser ways by chance.
  if (rows.length < fewestRowsForALikeness)
    return (
      first.column.kind === second.column.kind &&
      rows.every((row) => cellText(first.column, row) === cellText(second.column, row))
    )
  if (!isDiscrete(first)) return isRescaling(first, second, rows)
  // Two measurements of each site or patient also match one to one, but in no order.
  const areMeasurements = [first, second].every(
    ({ column, seen }) => !hasLevels(column) && seen.values.length > mostCodes,
  )
  return isRecoding(first.column, second.column, rows) && (!areMeasurements || keepOneOrder(first, second))
}

/** The names in each family of columns that are copies of one another. */
export function copiesAmong(features: Scanned[], rows: Int32Array): string[][] {
  const families: Scanned[][] = []
  const varying = features.filter(({ seen }) => seen.values.length + Math.sign(seen.missing) > 1)
  for (const alike of Map.groupBy(varying, signatureOf).values()) {
    const found: Scanned[][] = []
    for (const feature of alike) {
      const family = found.find(([first]) => isCopy(first, feature, rows))
      if (family) family.push(feature)
      else found.push([feature])
    }
    families.push(...found.filter((family) => family.length > 1))
  }
  return families.map((family) => family.map(({ column }) => column.name))
}

export function duplicateFindings({ features, rows, setup }: Scene): Finding[] {
  const named = copiesAmong(features, rows)
  // A wide, sparse table can have hundreds of families.
  return (named.length > 5 ? [named] : named.map((family) => [family])).map((some) => {
    const copies = some.flatMap((family) => family.slice(1))
    const [original, ...firstCopies] = some[0]
    const example = `${quotedList(firstCopies)} ${firstCopies.length === 1 ? 'is a duplicate' : 'are duplicates'} of ${quoted(original)}`
    return {
      kind: 'duplicate',
      columns: copies,
      text:
        `${example}${some.length > 1 ? `, and ${some.length - 1} more columns have duplicates` : ''}. ` +
        `Copies carry the same information, so each looks dispensable while another stays.`,
      remedies: [ignoring(copies, 'the copies', setup)],
    }
  })
}
